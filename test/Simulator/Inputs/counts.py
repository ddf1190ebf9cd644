"""counts.py PROFILE KERNEL[:LINE] MEMBER...: prints those counts on one line."""

import json
import sys

with open(sys.argv[1]) as file:
    profile = json.load(file)
assert profile["version"] == 1
name, _, line = sys.argv[2].partition(":")
(entry,) = [each for each in profile["kernels"] if each["name"].startswith(name)]
for key, total in entry.items():
    if key in entry["lines"][0] and key != "file":
        assert total == sum(each[key] for each in entry["lines"]), key
if line:
    (entry,) = [each for each in entry["lines"] if each["line"] == int(line)]
print(*(entry[key] for key in sys.argv[3:]))
