; Undo a last * or /: from the node's window and the operand, work out the window
; that the rest must hit, and ask it. Every routine here destroys every register.

; Out:      HL = the operand, unless it is 1
; Destroys: AF
load_factor macro
        ld hl,(operand)
        if OPT_ONES
        ld a,l
        dec a
        or h
        ret z
        endif
        endm

; rest * operand. One division finds the window's first multiple, if it has one.
; This is the solver's busiest path, so 16 bits by 7 is written out here.
undo_multiply: proc
        local any_parity, low_byte, on_a_multiple, in_window, narrow, several
        local long, long_multiple, past_low, scale, divided
        if OPT_RUNS
        ld hl,(rank)
        ld a,l
        cp h                            ; factor_from
        ret c
        endif
        load_factor
        ld de,(node_low)
        ld a,(low_top)
        or h
        jp nz,long
        ld bc,(slack)
        or b
        or c
        jr nz,any_parity
        ld a,l
        need_zero_bits                  ; the window is one value
any_parity:
        bit 7,l
        jr nz,long
        ld a,d
        ld d,h
        cp l
        jr c,low_byte
        call divide_bytes
        ld bc,(slack)
low_byte:
        divide_bits 8
        rl e
        or a
        jr z,on_a_multiple
        sub l                           ; minus the way up to the next multiple
        add a,c
        ld c,a
        jr c,in_window
        ld a,b
        sub 1
        ret c
        ld b,a
in_window:
        ld a,e
        cpl
        ld e,a
        inc de
        jr narrow
on_a_multiple:
        ld a,e
        cpl
        ld e,a
narrow: set_operation '*'
        ld a,c
        cp l
        jr nc,several
        ld a,b
        or a
        jr nz,several
        ld c,a                          ; the window holds one multiple only
        jp ask
several:
        xor a
        jr scale

long:   ld a,(low_top)
        ld c,a
        call divide_long
        ld a,h
        or l
        ld a,c
        ld bc,(slack)
        jr z,long_multiple
        add hl,bc
        ld bc,(operand)
        jr c,past_low
        sbc hl,bc
        ret c
        add hl,bc
past_low:
        or a
        sbc hl,bc
        ld b,h
        ld c,l
        ld hl,1
        add hl,de
        adc a,0
        ex de,hl
long_multiple:
        ld hl,operation
        ld (hl),'*'

; A:DE = the quotient, BC = the slack past the first multiple
scale:  push af
        push de
        ld de,65535
        ld a,(slack + 1)
        inc a
        jr z,divided                    ; ENDLESS
        ld d,b
        ld e,c
        ld c,0
        ld hl,(operand)
        call divide_long
divided:
        ld b,d
        ld c,e
        pop de
        pop af
        jp ask
        endp

; rest / operand. Not every value in this window divides: the replay finds out.
undo_divide: proc
        local endless, scaled
        if OPT_RUNS
        ld a,(rank)
        ld hl,divisor_from
        cp (hl)
        ret c
        endif
        load_factor
        set_operation '/'
        ld de,(node_low)
        ld a,(low_top)
        ld c,a
        call multiply_long
        ret c
        ex de,hl
        need_reach
        ld hl,(slack)
        ld b,a
        ld a,h
        or l
        ld c,a
        ld a,b
        ld b,c
        jp z,ask
        push af
        push de
        ld de,(operand)
        ld c,0
        call multiply_long
        ld b,h
        ld c,l
        jr c,endless
        or a
        jr z,scaled
endless:
        ld bc,65535
scaled: pop de
        pop af
        jp ask
        endp

; operand / rest, so the rest is from operand / high, rounded up, to operand / low.
; It is below 32768: a larger one is a product, which divides tile by tile.
undo_divide_into: proc
        local fits, window, from_one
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
        set_operation '/' + REVERSED
        ld c,b
        call divide_long
        ld a,d
        and 128
        or c
        jr z,fits
        ld de,32767
fits:   ld bc,(slack)
        ld a,b
        or c
        jr nz,window
        or h
        or l
        ret nz
        jp ask
window: push de
        ld hl,(node_low)
        add hl,bc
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
        xor a
        sbc hl,de
        ret c
        ld b,h
        ld c,l
        jp ask
        endp
