; Undo the last operation: from the node's window and the operand, work out the
; window that the rest must hit. Every routine here destroys every register.

; Return if the part's rank is below the one at `from`.
need_rank macro from
        if OPT_RUNS
        ld a,(rank)
        ld hl,from
        cp (hl)
        ret c
        endif
        endm

; Return if the rest is too small for an operation that makes it smaller.
need_room macro
        if OPT_REACH
        ld a,(short)
        or a
        ret nz
        endif
        endm

; In:       HL = a value of a tile or of a triple
as_anything:
        ld (operand),hl
        call as_factor
        call as_term
        jr as_dividend

; A pair's sum or difference is no term: the pair's tiles would be, one at a time.
; In:       A = the value
sum_as_factor:
        ld l,a
        ld h,0
        ld (operand),hl
        call as_factor
        jr as_dividend

; For the same reason a pair's product or quotient is no factor.
; In:       HL = the value
product_as_term:
        ld (operand),hl
        call as_term                    ; on into as_dividend

; operand / rest, so the rest is from operand / high, rounded up, to operand / low.
as_dividend: proc
        local from_one
        ld hl,(node_low)
        ld de,(operand)
        ld bc,(low_top)
        ld a,e
        sub l
        ld a,d
        sbc a,h
        ld a,b
        sbc a,c
        ret c
        if OPT_RUNS
        ld a,(divisor_from)
        inc a
        ret z                           ; BARRED
        endif
        ld c,b
        call divide_long
        ld a,d
        and 128
        or c
        jr z,$ + 5
        ld de,32767                     ; no sum is larger, and a product divides tile by tile
        ld b,h
        ld c,l
        ld hl,(slack)
        ld a,h
        or l
        jr nz,window
        or b
        or c
        ret nz
        jr asked
window: push de
        ld de,(node_low)
        add hl,de
        ld de,1
        jr c,from_one
        bit 7,h
        jr nz,from_one
        ld de,(operand)
        ld a,(operand_top)
        ld c,a
        call divide_long
        ld a,h
        or l
        jr z,from_one
        inc de
from_one:
        pop hl
        or a
        sbc hl,de
        ret c
asked:  ld bc,256 * ('/' + REVERSED)
        jp ask_within_reach
        endp

as_factor:
        if OPT_ONES
        dec l
        ld a,l
        or h
        ret z
        endif
        bit 7,h
        ret nz                          ; a triple's product, which divides tile by tile
        call undo_multiply
        need_room
        need_rank divisor_from          ; on into undo_divide

; rest / operand. Not every value in this window divides: the replay finds out.
undo_divide: proc
        local fits
        ld hl,(operand)
        ld de,(node_low)
        ld a,(low_top)
        ld c,a
        call multiply_long
        ret c
        ex de,hl
        ld c,a
        need_reach
        ld hl,(slack)
        ld a,h
        or l
        jr z,fits
        push bc
        push de
        ex de,hl
        ld hl,(operand)
        ld c,0
        call multiply_long
        pop de
        pop bc
        adc a,0
        jr z,fits
        ld hl,65535
fits:   ld b,'/'
        jp ask_with_slack
        endp

; rest * operand. One division finds the window's first multiple, if it has one.
undo_multiply: proc
        local divided, long, on_a_multiple, rounded, asked
        need_rank factor_from
        ld hl,(operand)
        ld de,(node_low)
        ld a,(low_top)
        ld c,a
        call divide_long
        ld a,h
        or l
        jr z,on_a_multiple
        push de
        ld de,(slack)
        add hl,de
        ld de,(operand)
        jr c,long
        sbc hl,de
        jr nc,long
        pop de
        ret
long:   pop de
        inc e
        jr nz,rounded
        inc d
        jr nz,rounded
        inc c
        jr rounded
on_a_multiple:
        ld hl,(slack)
rounded:                                ; HL = the slack past the first multiple
        ld a,h
        or l
        jr z,asked
        ld a,(slack + 1)
        inc a
        jr nz,divided
        ld hl,65535                     ; ENDLESS
        jr asked
divided:
        push bc
        push de
        ex de,hl
        ld c,0
        ld hl,(operand)
        call divide_long
        ex de,hl
        pop de
        pop bc
asked:  ld b,'*'
        jp ask_within_reach
        endp

; Out:      A:HL = low, B:DE = the operand
; Destroys: C
load_terms macro
        ld hl,(node_low)
        ld de,(operand)
        ld bc,(low_top)
        ld a,c
        endm

as_term: proc
        local straddles, subtract
        need_rank term_from
        load_terms
        scf
        sbc hl,de
        sbc a,b
        jr c,straddles
        ld de,1
        add hl,de
        adc a,d
        ex de,hl
        ld c,a
        ld b,'+'                        ; rest + operand
        call ask_shifted
subtract:
        need_room
        load_terms
        add hl,de
        adc a,b
        ret c
        ex de,hl
        ld c,a
        ld b,'-'                        ; rest - operand
        jp ask_shifted
straddles:
        call undo_add_from_one
        call undo_subtract_from
        jr subtract
        endp

; rest + operand, where the operand alone reaches low.
; In:       A:HL = low - operand - 1, which is negative
undo_add_from_one: proc
        local asked
        ex de,hl
        ld hl,(slack)
        inc h
        jr z,endless
        dec h
        add hl,de
        adc a,0
        ret nc
        jr asked
endless:
        dec hl
asked:  ld de,1
        ld bc,'+' * 256
        jp ask_within_reach
        endp

; operand - rest, so the rest is from operand - high, or 1, to operand - low.
undo_subtract_from: proc
        local from_one, asked
        load_terms
        ex de,hl
        ld a,b
        scf
        sbc hl,de
        sbc a,c
        ret c
        ld de,(slack)
        sbc hl,de
        sbc a,0
        jr c,from_one
        ld bc,1
        add hl,bc
        adc a,b
        ld c,a
        ex de,hl
asked:  ld b,'-' + REVERSED
        jp ask_within_reach
from_one:
        add hl,de
        ld de,1
        ld c,d
        jr asked
        endp
