; The options and their defaults. Choose one with pasmo's --equ, as in --equ OPT_CUT=1.

PARITY_SAFE             equ 0
PARITY_MIXED            equ 1
PARITY_OFF              equ 2

CUT_LAST                equ 0
CUT_ALL                 equ 1
CUT_OFF                 equ 2

ORDER_DIVIDE_THIRD      equ 0           ; * + / -
ORDER_SUBTRACT_THIRD    equ 1           ; * + - /
ORDER_ADD_FIRST         equ 2           ; + - * /

SORT_UP                 equ 0
SORT_DOWN               equ 1
SORT_NONE               equ 2

MULTIPLY_RUSSIAN        equ 0
MULTIPLY_BY_ADDING      equ 1

DIVIDE_BINARY           equ 0
DIVIDE_BY_SUBTRACTING   equ 1

        include "../common/default.asm"

        default OPT_ONES, 1
        default OPT_SAME, 1
        default OPT_CAP, 4000
        default OPT_PARITY, PARITY_SAFE
        default OPT_CUT, CUT_LAST
        default OPT_ORDER, ORDER_DIVIDE_THIRD
        default OPT_SORT, SORT_UP
        default OPT_MULTIPLY, MULTIPLY_RUSSIAN
        default OPT_DIVIDE, DIVIDE_BINARY

; The clock is checked at least every 60 operations, and before each repeated subtraction,
; which can take a frame for every 2,000 of the cap.
        if OPT_DIVIDE = DIVIDE_BINARY
SPARE_FRAMES            equ 2
        else
SPARE_FRAMES            equ 3 + OPT_CAP / 2000
        endif
