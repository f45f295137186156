#!/bin/sh
exec g++ -std=c++17 -o compiler compiler.cpp
