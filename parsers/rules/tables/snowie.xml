<?xml version = "1.0"?>
<!DOCTYPE met PUBLIC "-//GNU Backgammon//DTD Match Equity Tables//EN"
                     "met.dtd">

<!--

     Copyright (C) 1999 Oasya SA

     Match equity table used by Snowie 2.1

     Transcribed for use by GNUbg by Joern Thyssen <jthyssen@dk.ibm.com>

     This file is distributed as a part of the GNU Backgammon program.

     Copying and distribution of this file, with or without modification,
     are permitted in any medium without royalty provided the copyright
     notice and this notice are preserved.  This file is offered as-is,
     without any warranty.

     $Id: snowie.xml,v 1.7 2020/12/12 21:37:18 plm Exp $

 -->


<met>
  <info>
    <name>Snowie 2.1</name>
    <description>Snowie 2.1, Oasya (1999)</description>
    <length>15</length>
  </info>

  <pre-crawford-table type="explicit">

    <row>
      <me>0.500</me>
      <me>0.685</me>
      <me>0.748</me>
      <me>0.819</me>
      <me>0.843</me>
      <me>0.891</me>
      <me>0.907</me>
      <me>0.935</me>
      <me>0.944</me>
      <me>0.961</me>
      <me>0.967</me>
      <me>0.977</me>
      <me>0.980</me>
      <me>0.986</me>
      <me>0.988</me>
    </row>

    <row>
      <me>0.315</me>
      <me>0.500</me>
      <me>0.594</me>
      <me>0.664</me>
      <me>0.735</me>
      <me>0.791</me>
      <me>0.832</me>
      <me>0.866</me>
      <me>0.893</me>
      <me>0.916</me>
      <me>0.932</me>
      <me>0.947</me>
      <me>0.957</me>
      <me>0.967</me>
      <me>0.973</me>
    </row>

    <row>
      <me>0.252</me>
      <me>0.406</me>
      <me>0.500</me>
      <me>0.572</me>
      <me>0.645</me>
      <me>0.707</me>
      <me>0.755</me>
      <me>0.797</me>
      <me>0.832</me>
      <me>0.863</me>
      <me>0.887</me>
      <me>0.908</me>
      <me>0.924</me>
      <me>0.939</me>
      <me>0.950</me>
    </row>

    <row>
      <me>0.181</me>
      <me>0.336</me>
      <me>0.428</me>
      <me>0.500</me>
      <me>0.573</me>
      <me>0.637</me>
      <me>0.690</me>
      <me>0.736</me>
      <me>0.777</me>
      <me>0.813</me>
      <me>0.843</me>
      <me>0.868</me>
      <me>0.890</me>
      <me>0.909</me>
      <me>0.924</me>
    </row>

    <row>
      <me>0.157</me>
      <me>0.265</me>
      <me>0.355</me>
      <me>0.427</me>
      <me>0.500</me>
      <me>0.565</me>
      <me>0.621</me>
      <me>0.671</me>
      <me>0.716</me>
      <me>0.757</me>
      <me>0.792</me>
      <me>0.823</me>
      <me>0.849</me>
      <me>0.872</me>
      <me>0.892</me>
    </row>

    <row>
      <me>0.109</me>
      <me>0.209</me>
      <me>0.293</me>
      <me>0.363</me>
      <me>0.435</me>
      <me>0.500</me>
      <me>0.558</me>
      <me>0.610</me>
      <me>0.659</me>
      <me>0.703</me>
      <me>0.742</me>
      <me>0.777</me>
      <me>0.807</me>
      <me>0.834</me>
      <me>0.857</me>
    </row>

    <row>
      <me>0.093</me>
      <me>0.168</me>
      <me>0.245</me>
      <me>0.310</me>
      <me>0.379</me>
      <me>0.442</me>
      <me>0.500</me>
      <me>0.552</me>
      <me>0.603</me>
      <me>0.649</me>
      <me>0.691</me>
      <me>0.729</me>
      <me>0.762</me>
      <me>0.793</me>
      <me>0.820</me>
    </row>

    <row>
      <me>0.065</me>
      <me>0.134</me>
      <me>0.203</me>
      <me>0.264</me>
      <me>0.329</me>
      <me>0.390</me>
      <me>0.448</me>
      <me>0.500</me>
      <me>0.551</me>
      <me>0.598</me>
      <me>0.642</me>
      <me>0.682</me>
      <me>0.718</me>
      <me>0.752</me>
      <me>0.781</me>
    </row>

    <row>
      <me>0.056</me>
      <me>0.107</me>
      <me>0.168</me>
      <me>0.223</me>
      <me>0.284</me>
      <me>0.341</me>
      <me>0.397</me>
      <me>0.449</me>
      <me>0.500</me>
      <me>0.548</me>
      <me>0.593</me>
      <me>0.634</me>
      <me>0.673</me>
      <me>0.709</me>
      <me>0.741</me>
    </row>

    <row>
      <me>0.039</me>
      <me>0.084</me>
      <me>0.137</me>
      <me>0.187</me>
      <me>0.243</me>
      <me>0.297</me>
      <me>0.351</me>
      <me>0.402</me>
      <me>0.452</me>
      <me>0.500</me>
      <me>0.546</me>
      <me>0.588</me>
      <me>0.628</me>
      <me>0.666</me>
      <me>0.700</me>
    </row>

    <row>
      <me>0.033</me>
      <me>0.068</me>
      <me>0.113</me>
      <me>0.157</me>
      <me>0.208</me>
      <me>0.258</me>
      <me>0.309</me>
      <me>0.358</me>
      <me>0.407</me>
      <me>0.454</me>
      <me>0.500</me>
      <me>0.543</me>
      <me>0.584</me>
      <me>0.623</me>
      <me>0.659</me>
    </row>

    <row>
      <me>0.023</me>
      <me>0.053</me>
      <me>0.092</me>
      <me>0.132</me>
      <me>0.177</me>
      <me>0.223</me>
      <me>0.271</me>
      <me>0.318</me>
      <me>0.366</me>
      <me>0.412</me>
      <me>0.457</me>
      <me>0.500</me>
      <me>0.542</me>
      <me>0.581</me>
      <me>0.618</me>
    </row>

    <row>
      <me>0.020</me>
      <me>0.043</me>
      <me>0.076</me>
      <me>0.110</me>
      <me>0.151</me>
      <me>0.193</me>
      <me>0.238</me>
      <me>0.282</me>
      <me>0.327</me>
      <me>0.372</me>
      <me>0.416</me>
      <me>0.458</me>
      <me>0.500</me>
      <me>0.540</me>
      <me>0.578</me>
    </row>

    <row>
      <me>0.014</me>
      <me>0.033</me>
      <me>0.061</me>
      <me>0.091</me>
      <me>0.128</me>
      <me>0.166</me>
      <me>0.207</me>
      <me>0.248</me>
      <me>0.291</me>
      <me>0.334</me>
      <me>0.377</me>
      <me>0.419</me>
      <me>0.460</me>
      <me>0.500</me>
      <me>0.538</me>
    </row>

    <row>
      <me>0.012</me>
      <me>0.027</me>
      <me>0.050</me>
      <me>0.076</me>
      <me>0.108</me>
      <me>0.143</me>
      <me>0.180</me>
      <me>0.219</me>
      <me>0.259</me>
      <me>0.300</me>
      <me>0.341</me>
      <me>0.382</me>
      <me>0.422</me>
      <me>0.462</me>
      <me>0.500</me>
    </row>

  </pre-crawford-table>      
  

  <post-crawford-table type="explicit" player="both">

    <row>
      <me>0.500</me>
      <me>0.485</me>
      <me>0.315</me>
      <me>0.305</me>
      <me>0.187</me>
      <me>0.181</me>
      <me>0.112</me>
      <me>0.109</me>
      <me>0.067</me>
      <me>0.066</me>
      <me>0.040</me>
      <me>0.040</me>
      <me>0.024</me>
      <me>0.024</me>
      <me>0.010</me>
    </row>

  </post-crawford-table>   

</met>
