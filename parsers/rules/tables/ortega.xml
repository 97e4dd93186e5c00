<?xml version = "1.0" encoding = "UTF-8"?>
<!DOCTYPE met PUBLIC "-//GNU Backgammon//DTD Match Equity Tables//EN"
                     "met.dtd">

<!--

     Copyright (C) 2001 Antonio Ortega and Danny Kleinman

     From _Backgammon With the Giants, Neil Kazaross_

     Transcribed for use by GNUbg by Oystein Johansen  <oystein@gnubg.org>

     This file is distributed as a part of the GNU Backgammon program.

     Copying and distribution of this file, with or without modification,
     are permitted in any medium without royalty provided the copyright
     notice and this notice are preserved.  This file is offered as-is,
     without any warranty.

     $Id: ortega.xml,v 1.3 2020/12/12 21:37:18 plm Exp $

 -->


<met>
  <info>
    <name>Ortega &amp; Kleinman</name>
    <description>D. Kleinman &amp; A. Ortega, "Backgammon With the Giants, Neil Kazaross", 2001</description>
    <length>15</length>
  </info>

  <pre-crawford-table type="explicit">

    <row>
      <me>0.500</me>
      <me>0.700</me>
      <me>0.750</me>
      <me>0.831</me>
      <me>0.852</me>
      <me>0.902</me>
      <me>0.913</me>
      <me>0.942</me>
      <me>0.951</me>
      <me>0.967</me>
      <me>0.972</me>
      <me>0.981</me>
      <me>0.984</me>
      <me>0.989</me>
      <me>0.991</me>
    </row>

    <row>
      <me>0.300</me>
      <me>0.500</me>
      <me>0.598</me>
      <me>0.678</me>
      <me>0.748</me>
      <me>0.808</me>
      <me>0.848</me>
      <me>0.880</me>
      <me>0.908</me>
      <me>0.927</me>
      <me>0.944</me>
      <me>0.955</me>
      <me>0.965</me>
      <me>0.972</me>
      <me>0.978</me>
    </row>

    <row>
      <me>0.250</me>
      <me>0.402</me>
      <me>0.500</me>
      <me>0.589</me>
      <me>0.658</me>
      <me>0.715</me>
      <me>0.764</me>
      <me>0.805</me>
      <me>0.844</me>
      <me>0.871</me>
      <me>0.897</me>
      <me>0.915</me>
      <me>0.935</me>
      <me>0.946</me>
      <me>0.959</me>
    </row>

    <row>
      <me>0.169</me>
      <me>0.322</me>
      <me>0.411</me>
      <me>0.500</me>
      <me>0.580</me>
      <me>0.644</me>
      <me>0.703</me>
      <me>0.754</me>
      <me>0.794</me>
      <me>0.829</me>
      <me>0.857</me>
      <me>0.881</me>
      <me>0.900</me>
      <me>0.917</me>
      <me>0.930</me>
    </row>

    <row>
      <me>0.148</me>
      <me>0.252</me>
      <me>0.342</me>
      <me>0.420</me>
      <me>0.500</me>
      <me>0.573</me>
      <me>0.633</me>
      <me>0.684</me>
      <me>0.733</me>
      <me>0.774</me>
      <me>0.807</me>
      <me>0.835</me>
      <me>0.865</me>
      <me>0.885</me>
      <me>0.900</me>
    </row>
    
    <row>
      <me>0.098</me>
      <me>0.192</me>
      <me>0.285</me>
      <me>0.356</me>
      <me>0.427</me>
      <me>0.500</me>
      <me>0.562</me>
      <me>0.623</me>
      <me>0.673</me>
      <me>0.715</me>
      <me>0.756</me>
      <me>0.788</me>
      <me>0.824</me>
      <me>0.848</me>
      <me>0.869</me>
    </row>
    
    <row>
      <me>0.087</me>
      <me>0.152</me>
      <me>0.236</me>
      <me>0.297</me>
      <me>0.367</me>
      <me>0.438</me>
      <me>0.500</me>
      <me>0.562</me>
      <me>0.613</me>
      <me>0.656</me>
      <me>0.705</me>
      <me>0.741</me>
      <me>0.777</me>
      <me>0.806</me>
      <me>0.836</me>
    </row>
    
    <row>
      <me>0.058</me>
      <me>0.120</me>
      <me>0.195</me>
      <me>0.246</me>
      <me>0.316</me>
      <me>0.377</me>
      <me>0.436</me>
      <me>0.500</me>
      <me>0.553</me>
      <me>0.604</me>
      <me>0.654</me>
      <me>0.693</me>
      <me>0.730</me>
      <me>0.767</me>
      <me>0.801</me>
    </row>
    
    <row>
      <me>0.048</me>
      <me>0.092</me>
      <me>0.156</me>
      <me>0.206</me>
      <me>0.267</me>
      <me>0.327</me>
      <me>0.387</me>
      <me>0.447</me>
      <me>0.500</me>
      <me>0.553</me>
      <me>0.603</me>
      <me>0.645</me>
      <me>0.684</me>
      <me>0.723</me>
      <me>0.757</me>
    </row>
    
    <row>
      <me>0.033</me>
      <me>0.073</me>
      <me>0.129</me>
      <me>0.171</me>
      <me>0.226</me>
      <me>0.285</me>
      <me>0.344</me>
      <me>0.396</me>
      <me>0.447</me>
      <me>0.500</me>
      <me>0.552</me>
      <me>0.598</me>
      <me>0.638</me>
      <me>0.679</me>
      <me>0.712</me>
    </row>
    
    <row>
      <me>0.028</me>
      <me>0.056</me>
      <me>0.103</me>
      <me>0.143</me>
      <me>0.193</me>
      <me>0.244</me>
      <me>0.295</me>
      <me>0.346</me>
      <me>0.397</me>
      <me>0.448</me>
      <me>0.500</me>
      <me>0.552</me>
      <me>0.591</me>
      <me>0.626</me>
      <me>0.666</me>
    </row>
    
    <row>
      <me>0.019</me>
      <me>0.045</me>
      <me>0.085</me>
      <me>0.119</me>
      <me>0.165</me>
      <me>0.212</me>
      <me>0.259</me>
      <me>0.307</me>
      <me>0.355</me>
      <me>0.402</me>
      <me>0.448</me>
      <me>0.500</me>
      <me>0.544</me>
      <me>0.585</me>
      <me>0.624</me>
    </row>
    
    <row>
      <me>0.016</me>
      <me>0.035</me>
      <me>0.065</me>
      <me>0.100</me>
      <me>0.135</me>
      <me>0.176</me>
      <me>0.223</me>
      <me>0.270</me>
      <me>0.316</me>
      <me>0.362</me>
      <me>0.409</me>
      <me>0.456</me>
      <me>0.500</me>
      <me>0.544</me>
      <me>0.582</me>
    </row>
    
    <row>
      <me>0.011</me>
      <me>0.028</me>
      <me>0.054</me>
      <me>0.083</me>
      <me>0.115</me>
      <me>0.152</me>
      <me>0.194</me>
      <me>0.233</me>
      <me>0.277</me>
      <me>0.321</me>
      <me>0.374</me>
      <me>0.415</me>
      <me>0.456</me>
      <me>0.500</me>
      <me>0.540</me>
    </row>
    
    <row>
      <me>0.009</me>
      <me>0.022</me>
      <me>0.041</me>
      <me>0.070</me>
      <me>0.100</me>
      <me>0.131</me>
      <me>0.164</me>
      <me>0.199</me>
      <me>0.243</me>
      <me>0.288</me>
      <me>0.334</me>
      <me>0.376</me>
      <me>0.418</me>
      <me>0.460</me>
      <me>0.500</me>
    </row>

  </pre-crawford-table>      
  

  <post-crawford-table type="explicit" player="both">

    <row>
      <me>0.50</me>
      <me>0.490</me>
      <me>0.300</me>
      <me>0.290</me>
      <me>0.170</me>
      <me>0.165</me>
      <me>0.098</me>
      <me>0.095</me>
      <me>0.056</me>
      <me>0.054</me>
      <me>0.032</me>
      <me>0.031</me>
      <me>0.018</me>
      <me>0.017</me>
      <me>0.011</me>
    </row>

  </post-crawford-table>   

</met>
