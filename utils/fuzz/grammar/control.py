"""Branches and the headers of loops."""

from .forms import Form, Forms

BRANCHES = Forms(
    both=[
        Form("{\n$body\n}"),
        *[Form("if ($e % 3) {\n$body\n}")] * 2,
        Form("if ($e % 2) {\n$body\n} else {\n$body\n}"),
        Form("if ($v % 4 && $e % 4) {\n$body\n}"),
        Form("switch ($e % 3) {\ncase 0: {\n$body\n}\ncase 1: {\n$body\n}\n}"),
        Form("if ($e % 3 == 0)\n  goto $n;\n{\n$body\n}\n$n:;"),
        Form("int $n_a = 0;\n$n: {\n$body\n}\nif (!$n_a++ && $e % 3)\n  goto $n;"),
    ],
    c=[],
    cxx=[
        Form("if (unsigned $n = $e % 3) {\n$body\n}", write="$n"),
        Form("if (Guard $n(&$c); $v % 3) {\n$body\n}", write="$n.value"),
        Form(
            "if (Random $n($e); $n.next() % 3) {\n$body\n}",
            write="$n.state",
            call="$n.next()",
        ),
        Form(
            "switch (unsigned $n = $e; $n % 3) {\ncase 0:\n  break;\n"
            "default: {\n$body\n}\n}",
            write="$n",
        ),
    ],
)


def rounds(header: str, **places: str) -> Form:
    return Form(header + " {\n$body\n}", **(places or {"read": "$n"}))


ROUNDS = Forms(
    both=[
        rounds("for (unsigned $n = $e % 2; $n < 3; $n++)"),
        rounds("for (unsigned $n = 0; $n < 2; $n++, $e)"),
        rounds("for (unsigned $n = 0; $n < 3 && $e % 5; ++$n)"),
        rounds("for (unsigned $n = 0; $n <= $v % 3; $n++)"),
        rounds("for (unsigned $n = 0, $n_a = $e; $n < 2; $n++)", write="$n_a"),
        rounds("for (unsigned $n[2] = {0, $e}; $n[0] < 2; $n[0]++)", write="$n[1]"),
        rounds("for (unsigned $n = 0; $n < 3; bump(&$n))"),
        rounds("unsigned $n = 3;\nwhile ($e, --$n)"),
        Form("unsigned $n = 0;\ndo {\n$body\n} while (++$n < 3 && $e % 3);", read="$n"),
    ],
    c=[rounds("for (unsigned *$n = &(unsigned){0}; *$n < 2; ++*$n)", read="(*$n)")],
    cxx=[
        rounds("unsigned $n_a = 2;\nwhile (unsigned $n = $n_a--)", write="$n"),
        rounds("for (Guard $n(&$c); $n.value < 7; $n.value++)", read="$n.value"),
        rounds("for (unsigned $n : Countdown{&$c})", write="$n"),
        rounds("unsigned $n_a[2] = {$e, $v};\nfor (auto &$n : $n_a)", write="$n"),
    ],
)
"""Loops of at most three trips, which run in order."""


def header(text: str, index: str = "$n") -> Form:
    return Form(text, value=index)


COUNTED = Forms(
    both=[
        *[header("for (int $n = 0; $n < $end; $n++)")] * 8,
        header("for (unsigned $n = 0; $n < $end; ++$n)"),
        header("for (size_t $n = 0; $n != $end; $n++)"),
        header("for (long $n = $end - 1; $n >= 0; $n--)"),
        header("for (unsigned $n = $end; $n > 0; $n -= 1)", "($n - 1)"),
        header("for (unsigned char $n = 0; $end > $n; $n += 2)"),
        header("for (short $n = -5; $n <= $end - 6; $n = $n + 1)", "($n + 5)"),
        header("for (unsigned $n = ~0u - $end; $n < ~0u; $n++)", "(~0u - 1 - $n)"),
        header(
            "for (const unsigned *$n = &$source; $n < &$source + $end; $n++)",
            "($n - &$source)",
        ),
    ],
    c=[],
    cxx=[
        header("for (auto &$n : $range{&$source, &$source + $end})", "(&$n - &$source)")
    ],
)
"""Headers that a `loop` directive allows. The index is below `$end`, an `int`."""

UNCOUNTED = Forms(
    both=[
        header("for (size_t $n = $end - 1; $n < $end; $n -= $step)"),
        header("for (unsigned $n = $end - 1; $n < $end; $n--)"),
        header("for (unsigned char $n = $end - 1; $n < $end; $n -= $step)"),
        header("for (unsigned $n = $end; $n-- > 0;)"),
        header("for (unsigned $n = -2; $n != $end - 2u; $n++)", "($n + 2)"),
        header(
            "for (unsigned char $n = 254; $n != $end - 2; $n++)",
            "(unsigned char)($n + 2)",
        ),
        header("for (unsigned $n = 1; $n < $end; $n *= 2)"),
        header("for (int $n = 0, $n_a = $end - 1; $n < $end; $n++, $n_a--)", "$n_a"),
        header("for (int $n = $e % 2; $n < $end; $n++)"),
        header("for (int $n = 0; $n < $end; $n++, $e)"),
        header("for (int $n = 0; $n < $end; $n += 1 + $v % 2)"),
        *[header("for (unsigned $n = 0; $n <= $v % $end; $n++)")] * 2,
        header("int $n = -1;\nwhile (++$n < $end)"),
    ],
    c=[],
    cxx=[],
)
"""Counters that wrap, and limits and steps that the loop itself may change."""

SHORTENED = Forms(
    both=[
        Form("unsigned $n = $end;", call="($n -= $n > 0)"),
        Form("unsigned $n = $end, *$n_a = &$n;", call="(*$n_a /= 2)"),
        Form(
            "unsigned $n = $end;\nconst unsigned *$n_a = &$n;",
            call="(*unconst($n_a) = 2)",
        ),
    ],
    c=[],
    cxx=[
        Form("unsigned $n = $end, &$n_a = $n;", call="($n_a /= 2)"),
        Form("unsigned $n = $end;\nauto $n_a = [&] { $n /= 2; };", call="$n_a()"),
    ],
)
"""A loop's limit, and a way for its body to lower it."""
