# shellcheck shell=bash
printf 'def ratio(a, b):\n    return a / b\n' >ratio.py
