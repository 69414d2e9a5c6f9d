// A real browser finds no element made from the source text, and hovering lights a line up in every pane.
// REQUIRES: chromium
// RUN: mcc -O2 --compare %s -o %t/page.html && cat %S/hover.html >> %t/page.html
// RUN: chromium --headless --disable-gpu $([ $(id -u) = 0 ] && echo --no-sandbox) --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --user-data-dir=%t/profile --dump-dom file://%t/page.html 2>/dev/null
// CHECK: <title>lit panes 3, injected 0</title>
const char *markup(void) { return "</script></pre><b id=injected>"; }
