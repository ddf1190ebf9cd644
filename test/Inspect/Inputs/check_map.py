"""Checks that each instruction in a folder of kept files has a line of its own code."""

import json
import re
import sys
from pathlib import Path


def regions_at(kernels, file, number):
    return {
        kernel["name"]
        for kernel in kernels
        if kernel["file"] == file and kernel["line"] <= number <= kernel["last_line"]
    }


def check_listing(listing):
    for function in listing.split("\n==== ")[1:]:
        if function.startswith("kernel "):
            assert "(no source line)" not in function, function.split("\n")[0]


def check(data, ptx):
    places = {}
    for line in data["lines"]:
        place = line["file"], line["line"]
        text = Path(line["file"]).read_bytes().splitlines()
        assert line["line"] <= len(text), f"{place} is beyond its file"
        # The CUDA has only the lines of regions and of what they need.
        assert line["cuda"], f"{place} has code, but is in no region or routine"
        places.update(dict.fromkeys(line["ptx"], place))

    names = {kernel["name"] for kernel in data["kernels"]}
    kernel = None
    for number, text in enumerate(ptx.split("\n"), 1):
        if heading := re.search(r"\.(entry|func) +([\w$]*)", text):
            kernel = heading[2]
        elif kernel in names and re.match(r"\s+[@a-z].*;", text):
            assert number in places, f"line {number} of the PTX has no source line"
            regions = regions_at(data["kernels"], *places[number])
            assert not regions or kernel in regions, f"{kernel} has {places[number]}"


for path in Path(sys.argv[1]).glob("*.acc.json"):
    if (found := json.loads(path.read_text()))["kernels"]:
        check(found, path.with_suffix(".ptx").read_text())
        assert ".acc.cu" not in path.with_suffix(".ptx").read_text()
        check_listing(path.with_suffix(".lst").read_text(errors="replace"))
    print("the map is right")
