; The askers that look values up, in a triple or a pair. Their contract is that of ask.

; Point ask at the routine for a rest of A tiles.
; Destroys: F, HL
choose_asker: proc
        local chosen
        ld hl,look_up_pair
        cp 3
        jr c,chosen
        ld hl,descend
        jr nz,chosen
        ld hl,(spare)
        dec l
        inc l
        ld hl,look_up_triple
        jr z,chosen
        ld hl,look_up_triples
chosen: ld (asker),hl
        ret
        endp

; Pass over a list's values by their high bytes, and return with carry if those
; show that the window holds none.
; In:       HL = a set's details, DE = low, 256 or more; BC = slack
; Out:      HL = a value's high byte, BC = high
skip_to_window macro
        local skip
        ld a,(hl)
        inc l
        ld h,(hl)
        ld l,a
        ld a,d
        dec a
skip:   inc hl
        inc hl
        cp (hl)
        jp nc,skip
        find_high
        cp (hl)
        ret c
        endm

; In:       HL = the high byte of a list's value, DE = low, BC = high
; Out:      HL = that of the first one in the window from there on, or carry if none
; Destroys: AF
step_to_window: proc
        local reached
        test_below_low
        jr nc,reached
        inc hl
        inc hl
        jp step_to_window
reached:
        test_above_high
        ret
        endp

look_up_triple: proc
        local next_large, small, next_small, hit, past_255, scan
        or a
        jp nz,look_up_wide
        ld hl,(rest)
        or d
        jr z,small
        skip_to_window
next_large:
        call step_to_window
        ret c
        push hl
        ld a,(hl)
        dec hl
        ld l,(hl)
        ld h,a
        and l
        inc a
        jr z,look_past_list             ; LIST_END
        call found_word
        pop hl
        inc hl
        inc hl
        jr next_large

small:  ld a,e
        add a,c
        sbc a,a
        or b
        jr nz,past_255
        ld b,c
scan:   inc b
        set 1,l
        ld c,(hl)
        inc l
        ld d,(hl)
next_small:
        ld a,(de)
        and c
        jr nz,hit
        inc e
        djnz next_small
        ret
hit:    ld l,e
        ld h,0
        call found_word
        inc e
        djnz next_small
        ret

past_255:
        find_high
        push bc
        push hl
        ld a,e
        cpl
        ld b,a
        call scan
        pop hl
        pop bc
        ld a,(hl)
        inc l
        ld h,(hl)
        ld l,a
        inc hl
        inc hl
        ld de,256
        jr next_large
        endp

; The window runs past 16 bits, so it may hold the triple's product.
look_past_list:
        pop hl
        ld a,(rest)
        call load_most
        inc c
        dec c
        ret z
        jp found

; The window starts past 16 bits, so it can hold nothing else.
look_up_wide: proc
        local hit
        ld hl,(rest)
        dec h
        push af
        ld a,(hl)
        sub e
        ld e,a
        inc l
        ld a,(hl)
        sbc a,d
        ld d,a
        inc l
        ld a,(hl)
        pop hl
        sbc a,h                         ; A:DE = how far the product lies above low
        ret c
        inc b
        jr z,hit                        ; ENDLESS
        dec b
        or a
        ret nz
        ld a,c
        sub e
        ld a,b
        sbc a,d
        ret c
hit:    ld a,(rest)
        call load_most
        jp found
        endp

; A pair offers only the values that do not continue the operation's run, but that
; a product may be divided. A tile passes for a pair.
look_up_pair: proc
        local factors, offer_byte, offer
        or a
        ret nz
        find_high
        ld a,(operation)
        cp '*'
        jr z,factors
        cp '/' + REVERSED
        jr z,factors
        push de
        ld a,(rest)
        load_product
        ex de,hl
        pop de
        call offer
        ld a,(operation)
        cp '/'
        jr z,factors
        or a
        call z,factors
        ld hl,(rest)
        inc l
        inc l
        inc l
        jr offer_byte
factors:
        ld a,d
        or a
        ret nz
        ld hl,(rest)
        call offer_byte
        ld hl,(rest)
        set 1,l
offer_byte:
        ld l,(hl)
        ld h,0
offer:  ld a,l
        sub e
        ld a,h
        sbc a,d
        ret c
        ld a,c
        sub l
        ld a,b
        sbc a,h
        ret c
        endp                            ; on into found_word

; In:       HL = a value of the rest
; Destroys: AF, HL, IX
found_word:
        push bc
        push de
        ex de,hl
        ld c,0
        call found
        pop de
        pop bc
        ret
