#!/usr/bin/env python3
"""Holds `uir-oracle shape` against a file of the public KISS and Fuel test vectors."""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def ask(*arguments: str) -> Json:
    command = [options.oracle, "shape", *arguments, "--json"]
    answer: Json = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    answer.pop("message", None)
    return answer


def commas(numbers: list[Any]) -> str:
    return "[" + ",".join(map(str, numbers)) + "]"


def evaluate(expression: str, shapes: list[list[Any]], *more: str) -> Json:
    return ask("eval", expression, *(f"--operand=x={commas(shape)}" for shape in shapes), *more)


def encode_holds(row: Json) -> bool:
    forms = {key: row[key] for key in ("level", "expr", "hex")}
    return ask("encode", row["expr"]) == forms == ask("decode", row["hex"], "--level", row["level"])


def malformed_holds(row: Json) -> bool:
    return ask("decode", row["hex"], "--level", row["level"]) == row["expect"]


def eval_holds(row: Json) -> bool:
    params = f"--params={commas(row['params'])}"
    return evaluate(row["expr"], row["operands"], params) == row["expect"]


def rules_holds(row: Json) -> bool:
    if row["rule"] == "reduce":
        keepdim = ",keepdim" if row["keepdim"] else ""
        answer = evaluate(f"reduce(0,{commas(row['axes'])}{keepdim})", [row["input"]])
    elif row["rule"] == "gather":
        answer = evaluate(f"gather(0,1,{row['axis']})", [row["data"], row["index"]])
    else:
        answer = evaluate("matmul(0,1)", [row["lhs"], row["rhs"]])
    return answer == {"value": row["expect"]}


def consistent_holds(row: Json) -> bool:
    computed = row["computed"].get("value", ["SYMBOLIC"])
    answer = evaluate("same_as(0)", [computed], f"--declared={commas(row['declared'])}")
    return answer == {**row["computed"], "consistent": row["expect"]}


def text_holds(row: Json) -> bool:
    operands = [f"--operand={role['name']}={commas(role['shape'])}" for role in row["roles"]]
    answer = ask("eval", row["text"], "--as-shape", f"--params={commas(row['params'])}", *operands)
    if "skip" in row["expect"]:
        return "decline" in answer or "gap" in answer
    return answer == row["expect"]


SECTIONS = {
    "encode": encode_holds,
    "malformed": malformed_holds,
    "eval": eval_holds,
    "rules": rules_holds,
    "consistent": consistent_holds,
    "text": text_holds,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("vectors", type=Path, help="the JSON file of vectors")
parser.add_argument("--oracle", default=Path(__file__).parent.parent / "build/bin/uir-oracle")
options = parser.parse_args()

vectors = json.loads(options.vectors.read_text(encoding="utf-8"))
rows = [(section, row) for section in SECTIONS for row in vectors[section]]
failures = [(section, row) for section, row in rows if not SECTIONS[section](row)]
for section, row in failures:
    print("FAIL", section, {key: value for key, value in row.items() if key != "sources"})
print(f"{len(rows) - len(failures)} of {len(rows)} vectors hold")
sys.exit(1 if failures else 0)
