"""Objects, and other names for them."""

from .forms import Form, Forms

SCALAR = Form("unsigned $n = $e;", write="$n")

MAPPABLE = Forms(
    both=[
        *[SCALAR] * 8,
        Form("struct pair $n = {$e, $v};", write="$n.x; $n.y"),
        Form("unsigned $n[2] = {$e, $v};", write="$n[0]; $n[1]"),
        Form("unsigned $n[ROW] = {$e, $v};", write="$n[@]"),
        Form("struct line $n = {{$v}, $e};", write="$n.row[@]"),
    ],
    c=[],
    cxx=[
        Form("Random $n($e);", write="$n.state", call="$n.next()"),
        Form("const Memo $n{$e};", write="$n.hits", call="$n.get($arg)"),
    ],
)
"""Those that hold no address, and so may be copied to the device."""

OBJECTS = Forms(
    both=[
        *MAPPABLE.both[4:],
        Form("const unsigned $n = $e;", read="$n"),
        Form("unsigned $n;\n$n = $e;", write="$n"),
        Form("unsigned $n_a = $e, $n = $n_a + 1;", write="$n; $n_a"),
        Form("unsigned $n;\nput(&$n, $e);", write="$n"),
        Form("const unsigned $n[2] = {$v, $e};", read="$n[0]; $n[1]"),
        Form("unsigned $n[FEW][ROW] = {{$e}, {$v}};", write="$n[@][@]"),
        Form("struct pair $n = make_pair($e);", write="$n.x; $n.y"),
        Form("struct pair $n_a = {$e}, $n;\n$n = $n_a;", write="$n.x; $n.y"),
        Form("unsigned $n[ROW];\nmemcpy($n, &$source, sizeof $n);", write="$n[@]"),
        Form("volatile unsigned $n = $e;", value="($n + 0)", call="($n = $n + $arg)"),
        Form("union word $n = {$e};", write="$n.whole"),
        Form('const char *$n = "0123456789" + $e % 4;', value="(unsigned)$n[2]"),
        Form("double $n = $e % 1000;", value="(unsigned)$n", call="half(&$n)"),
    ],
    c=[
        Form("unsigned *$n __attribute__((cleanup(release))) = &$c;", write="(*$n)"),
        Form("unsigned *$n = &(unsigned){$e};", write="(*$n)"),
        Form("unsigned *$n = (unsigned[ROW]){$e};", write="$n[@]"),
        Form("struct pair *$n = &(struct pair){.y = $e};", write="$n->x; $n->y"),
        Form("struct link $n = {(unsigned[ROW]){[7] = $e}};", write="$n.to[@]"),
    ],
    cxx=[
        *MAPPABLE.cxx,
        Form("Derived<Random> $n($e);", write="$n.state", call="$n.next()"),
        Form("auto $n = Random($e);", write="$n.state", call="$n.next()"),
        Form("Preset $n;", write="$n.value"),
        Form("Preset $n[ROW];", call="bump(&$n[@].value)", value="$n[@].value"),
        Form("Ramp $n($e);", write="$n[@]"),
        Form("Derived<Ramp> $n($e);", write="$n.row[@]"),
        Form("Anchored $n($e);", write="$n.value; (*$n.self)"),
        Form("const unsigned &$n = $e + 1;", read="$n"),
        Form("unsigned &&$n = $e + 1;", write="$n"),
        Form("Ramp &&$n = Ramp($e);", write="$n[@]"),
        Form("auto [$n_x, $n_y] = make_pair($e);", write="$n_x; $n_y"),
        Form("auto $n = [k = $e]() mutable { return ++k; };", call="$n()"),
        Form("auto $n = [k = $e](auto x) { return k + x; };", value="$n(2u)"),
        Form("Guard $n(&$c);", write="$n.value"),
        Form("Derived<Guard> $n(&$c);", write="$n.value"),
        Form("Guard $n[2] = {Guard(&$c), Guard(&$c2)};", write="$n[1].value"),
        Form("const Guard &$n = Guard(&$c);", read="$n.value"),
        Form("Ticket $n{&$c};", write="$n.value"),
        Form("Copied $n_a{&$c}, $n = $n_a;", write="(*$n.to)"),
    ],
)

ALIASES = Forms(
    both=[
        Form("unsigned *$n = &$c;", write="(*$n)"),
        *[Form("const unsigned *$n = &$r;", read="(*$n)")] * 2,
        Form("const unsigned *$n = &$c;", write="(*(unsigned *)$n)"),
        Form("unsigned *$n = unconst(&$c);", write="$n[0]"),
        Form("unsigned *$n = $e % 2 ? &$c : &$c2;", write="(*$n)"),
        Form("unsigned *$n = &$c;\nif ($v % 2)\n  $n = &$c2;", write="(*$n)"),
        Form("const unsigned *$n;\naim(&$n, &$r);", read="(*$n)"),
        Form("unsigned *$n_a = &$c, **$n = &$n_a;", write="(**$n)"),
        Form("struct link $n = {&$c};", write="(*$n.to)"),
        Form("size_t $n = (size_t)&$c;", write="(*(unsigned *)$n)"),
        Form("unsigned *$n = &$row;", write="$n[@]"),
        Form("const unsigned *$n = &$source;", read="$n[@]"),
        Form("unsigned *$n = $v % 2 ? &$row : &$row2;", write="$n[@]"),
    ],
    c=[],
    cxx=[
        Form("unsigned &$n = $c;", write="$n"),
        Form("const unsigned &$n = $r;", read="$n"),
        Form("const auto &$n = $c;", write="const_cast<unsigned &>($n)"),
        Form("unsigned &$n = $v % 2 ? $c : $c2;", write="$n"),
        Form("const unsigned &$n = larger($r, $c);", read="$n"),
        Form("Tap $n{$c};", write="$n.to", call="(unsigned)$n"),
        Form("auto [$n] = Tap{$c};", write="$n"),
        Form("auto $n = [&] { return $r; };", value="$n()"),
        Form("auto $n = [to = &$c](unsigned x) { return *to += x; };", call="$n($arg)"),
        Form("auto $n = [&to = $c]() -> unsigned & { return to; };", write="$n()"),
        Form("Span $n{&$row};", write="$n(@)"),
        Form(
            "auto $n = [&](int at, unsigned x) { return (&$row)[at] += x; };",
            call="$n(@, $arg)",
        ),
        Form(
            "auto $n = [to = &$row](int at) -> unsigned & { return to[at]; };",
            write="$n(@)",
        ),
    ],
)
