; Undo a last + or -: from the node's window and the operand, work out the window
; that the rest must hit, and ask it. Every routine here destroys every register.

; Set carry if the part may not be a term.
check_term_rank macro
        ld hl,(term_from)
        ld a,h
        cp l
        endm

; Out:      A:HL = low, B:DE = the operand
; Destroys: C
load_terms macro
        ld hl,(node_low)
        ld de,(operand)
        ld bc,(low_top)
        ld a,c
        endm

; rest - operand
undo_subtract:
        if OPT_RUNS
        check_term_rank
        ret c
        endif
        set_operation '-'
        load_terms
        add hl,de
        adc a,b
        ret c
        ex de,hl
        ld bc,(slack)
        jp ask

; rest + operand; and, if the operand reaches low, operand - rest and operand / rest
undo_add: proc
        local reaches_low, asked
        if OPT_RUNS
        check_term_rank
        jp c,undo_divide_into
        endif
        set_operation '+'
        load_terms
        scf
        sbc hl,de
        sbc a,b
        jr c,reaches_low
        ex de,hl
        ld bc,(slack)
        inc e
        jp nz,ask
        inc d
        jr nz,asked
        inc a
asked:  jp ask
reaches_low:
        call undo_add_from_one
        call undo_subtract_from
        jp undo_divide_into
        endp

; rest + operand, where the window must be cut off at 1.
; In:       A:HL = low - operand - 1, which is negative
undo_add_from_one:
        ld bc,(slack)
        ld d,b
        inc d
        jr z,ask_from_one               ; ENDLESS
        add hl,bc
        adc a,0
        ret nc
        ld b,h
        ld c,l

; In:       BC = slack
ask_from_one:
        ld de,1
        xor a
        jp ask

; operand - rest, so the rest is from operand - high, or 1, to operand - low.
undo_subtract_from: proc
        local cut
        set_operation '-' + REVERSED
        load_terms
        ex de,hl
        ld a,b
        scf
        sbc hl,de
        sbc a,c
        ret c
        ld bc,(slack)
        sbc hl,bc
        sbc a,0
        jr c,cut
        ld de,1
        add hl,de
        adc a,d
        ex de,hl
        jp ask
cut:    add hl,bc
        ld b,h
        ld c,l
        jr ask_from_one
        endp
