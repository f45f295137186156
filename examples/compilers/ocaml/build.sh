#!/bin/sh
exec ocamlopt -o compiler compiler.ml
