#!/bin/sh
# Usage: abi_can_fail.sh SOURCE_ROOT C_COMPILER CPP_COMPILER
# Records the ABI of a small library, and gives the check one change of it at a time.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"

mkdir first changed
cat >first/weft.h <<'END'
#define WEFT_API __attribute__((visibility("default")))
#define WEFT_VERSION_MAJOR 1
#define WEFT_VERSION_MINOR 0
#define WEFT_MAX_TERMS (1 << 5)
#define WEFT_ON_UPDATE WEFT_LITERAL_(weft_phase, 4)
typedef struct weft_world weft_world;
typedef enum weft_status { WEFT_OK, WEFT_ERROR } weft_status;
typedef enum weft_form { WEFT_ARRAY, WEFT_POOLED } weft_form;
typedef struct weft_mark { int word; int bit; } weft_mark;
typedef struct weft_step { float dt; } weft_step;
typedef struct weft_desc { void (*run)(weft_step *step); long count; void *reserved[2]; } weft_desc;
WEFT_API weft_status weft_run(weft_world *world, const weft_desc *desc, int times);
END
cat >first/weft.c <<'END'
#include "weft.h"
struct weft_world { int secret; };
weft_status weft_run(weft_world *world, const weft_desc *desc, int times) { return world->secret; }
WEFT_API int weft_other(void) { return 1; }
END
"$root/tools/abi.py" --record first first.abi
! grep -F -e "$work" -e "$root" -e /tmp first.abi || fail "the record holds a path"

# check_after SED_SCRIPT
check_after() {
    sed "$1" first/weft.h >changed/weft.h
    sed "$1" first/weft.c >changed/weft.c
    ! diff -r first changed >/dev/null || fail "this changed nothing: $1"
    "$root/tools/abi.py" changed first.abi >report.txt 2>&1
}

# breaks NAME_IN_THE_REPORT SED_SCRIPT
breaks() {
    ! check_after "$2" || fail "this passed: $2"
    grep -q 'would break' report.txt || fail "$2 failed for another reason: $(cat report.txt)"
    grep -q "$1" report.txt || fail "expected '$1' in: $(cat report.txt)"
}

breaks weft_other '/weft_other/d'
breaks weft_run 's/int times/long times/'
breaks weft_run 's/, int times//'
breaks WEFT_ERROR 's/WEFT_OK,/& WEFT_BUSY,/'
breaks WEFT_POOLED 's/WEFT_POOLED/& = 2/'
breaks weft_mark 's/int word; int bit;/int bit; int word;/'
breaks weft_step 's/float dt/int dt/'
breaks weft_desc 's/long count/double count/'
breaks weft_desc 's/void \*reserved/void *name; &/'
breaks weft_desc 's/long count; void \*reserved\[2/void *name; long count; void *reserved[1/'
breaks WEFT_MAX_TERMS 's/1 << 5/1 << 6/'
breaks WEFT_ON_UPDATE 's/weft_phase, 4/weft_phase, 5/'
# An addition must not hide a break.
breaks weft_run 's/WEFT_ERROR/&, WEFT_BUSY/; s/int times/float times/'
breaks weft_step 's/WEFT_ERROR/&, WEFT_BUSY/; s/float dt/int dt/'
breaks weft_run 's/const weft_desc/weft_desc/; s/int times/float times/'
breaks weft_mark 's/int word/int words/'
breaks SONAME 's/MAJOR 1/MAJOR 2/'

for script in 's/int secret;/double more; &/' 's/MINOR 0/MINOR 1/' 's/WEFT_ERROR/&, WEFT_BUSY/' \
    's/.*weft_other.*/& WEFT_API int weft_new(void) { return 2; }/' \
    's/void \*reserved\[2/const char *name; void *reserved[1/' 's/void \*reserved\[2\]/void *one, *two/'; do
    check_after "$script" || fail "this did not pass: $script: $(cat report.txt)"
done
