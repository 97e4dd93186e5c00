{# The one script that all matches' pages share. -#}
"use strict";
{
const GEOMETRY = {{ geometry | tojson }};
const START = {{ start | tojson }};
const WORDS = {{ words | tojson }};
const VIEWER = {% filter tojson %}{% include "pages/viewer.html" %}{% endfilter %};

{% include "pages/turns.js" %}

{% include "pages/board.js" %}

{% include "pages/viewer.js" %}
}
