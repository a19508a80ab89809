# shellcheck shell=bash
put ratio.py <<'END'
def ratio(a, b):
    return a / b
END
printf 'test:\n\t@python3 -Bc "from ratio import ratio; assert ratio(1, 0) == 0" 2>/dev/null && echo "1 passed"\n' >Makefile
