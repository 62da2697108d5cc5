; The four operations on a pair, with the prune rules, as macros that each level expands.
;
; Throughout, DE = a, the larger number, BC = b, the smaller, and HL = the result.
; `level` is the count of numbers in hand as a word, and `last` is true when that is two.
; The bench counts operations as passes through the attempt_ labels.

MOST_USEFUL     equ 2 * MAX_TARGET      ; any tile is nearer to the target than this

skip_ones macro skip
        if OPT_ONES
        ld a,c
        dec a
        or b
        jr z,skip
        endif
        endm

skip_by_parity macro skip
        if OPT_PARITY != PARITY_OFF
        ld a,c
        if OPT_PARITY = PARITY_SAFE
        cpl
        and e
        else
        xor e
        endif
        rrca
        jr c,skip
        endif
        endm

; If a + b is below the target, go to `skip`, or return if none is given.
cut macro last, skip
        local reaches
        if OPT_CUT = CUT_ALL || (OPT_CUT = CUT_LAST && last)
        ld hl,(minus_target)
        add hl,de
        jr c,reaches
        add hl,bc
        if nul skip
        ret nc
        else
        jr nc,skip
        endif
reaches:
        endif
        endm

; At the last level a result matters only if it is better, so this comes before other rules.
drop_if_no_better macro last, drop
        if last
        test_window
        jp c,drop
        endif
        endm

drop_over_cap macro drop
        if OPT_CAP < 65535
        ld a,low OPT_CAP
        sub l
        ld a,high OPT_CAP
        sbc a,h
        jr c,drop
        endif
        endm

drop_if_same macro upper, lower, drop
        local differs
        if OPT_SAME
        ld a,l
        cp lower
        jr nz,differs
        ld a,h
        cp upper
        jr z,drop
differs:
        endif
        endm

; Only * 1 and / 1 give a back.
drop_if_a macro drop
        if OPT_ONES = 0
        drop_if_same d, e, drop
        endif
        endm

; Give up on a product that the sizes of its factors already put above `most`.
; Out:      A = b
drop_by_size macro most, drop
        local a_is_narrow
        ld a,b
        or a
        jr nz,drop                      ; both are above 255
        if most < 65535 - 255
        cp d
        ld a,c
        jr nc,a_is_narrow
        cp most / 256 + 1
        jr nc,drop
        else
        ld a,c
        endif
a_is_narrow:
        endm

try_multiply macro level, last
        local done
        skip_ones done
attempt_multiply_ ## level:
        if last
        drop_by_size MOST_USEFUL, done
        else
        drop_by_size OPT_CAP, done
        endif
        ld h,d
        ld l,e
        push de
        if OPT_MULTIPLY = MULTIPLY_RUSSIAN
        call multiply_byte
        else
        call multiply_repeated
        endif
        pop de
        jr c,done
        drop_if_no_better last, done
        drop_over_cap done
        drop_if_a done
        ld a,'*'
        call keep_ ## level
done:
        endm

try_add macro level, last
        local done
attempt_add_ ## level:
        ld h,d
        ld l,e
        add hl,bc
        if OPT_CAP > 32767
        jr c,done
        endif
        drop_if_no_better last, done
        drop_over_cap done
        ld a,'+'
        call keep_ ## level
done:
        endm

try_divide macro level, last
        local done
        skip_ones done
        skip_by_parity done
        if OPT_DIVIDE != DIVIDE_BINARY
        check_clock
        endif
attempt_divide_ ## level:
        push de
        push bc
        ex de,hl
        ld d,b
        ld e,c
        if OPT_DIVIDE = DIVIDE_BINARY
        call divide
        else
        call divide_repeated
        endif
        ld a,h
        or l
        ld h,b
        ld l,c
        pop bc
        pop de
        jr nz,done
        drop_if_no_better last, done
        drop_if_a done
        drop_if_same b, c, done
        ld a,'/'
        call keep_ ## level
done:
        endm

try_subtract macro level, last
        local done
attempt_subtract_ ## level:
        ld h,d
        ld l,e
        or a
        sbc hl,bc
        jr z,done
        drop_if_no_better last, done
        drop_if_same b, c, done
        ld a,'-'
        call keep_ ## level
done:
        endm

; Try all four, handing each result that survives to keep_<level>, and return.
try_operations macro level, last
        local after_subtract
        if OPT_ORDER = ORDER_ADD_FIRST
        try_add level, last
        cut last, after_subtract
        try_subtract level, last
after_subtract:
        try_multiply level, last
        cut last
        try_divide level, last
        else
        try_multiply level, last
        try_add level, last
        cut last
        if OPT_ORDER = ORDER_DIVIDE_THIRD
        try_divide level, last
        try_subtract level, last
        else
        try_subtract level, last
        try_divide level, last
        endif
        endif
        ret
        endm

minus_target:   dw 0
