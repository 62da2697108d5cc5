; Ask the rest for its values in a window. Each one goes to found.
; Every entry here takes B = the operation and C:DE = low, and destroys every register.

; Return if the rest cannot reach C:DE.
; Destroys: AF, HL
need_reach macro
        if OPT_REACH
        ld hl,(rest)
        ld a,(hl)
        sub e
        inc l
        ld a,(hl)
        sbc a,d
        inc l
        ld a,(hl)
        sbc a,c
        ret c
        endif
        endm

; In:       HL = slack
ask_within_reach:
        ld (asked_slack),hl
        need_reach
        jr ask

; The slack is the node's own.
ask_shifted:
        need_reach
        ld hl,(slack)
ask_with_slack:
        ld (asked_slack),hl
ask:    proc
        ld a,b
        ld (operation),a
        ld hl,(rest)
        inc h
        ld a,(hl)
        cp 3
        jr z,look_up_triple
        jp nc,descend
        or a
        jp nz,look_up_pair
        endp                            ; on, for a WIDE_TRIPLE, whose product is in no list

look_up_wide: proc
        local hit, missed
        push bc
        push de
        ld b,c
        ld a,(rest)
        call load_most
        pop hl
        push hl
        ex de,hl
        push hl
        sbc hl,de                       ; no carry, from the test above
        ld a,c
        sbc a,b
        ex de,hl
        ld hl,(asked_slack)
        jr c,missed
        inc h
        jr z,hit                        ; ENDLESS
        dec h
        sbc hl,de
        jr c,missed
        or a
hit:    pop de
        push de
        call z,found
missed: pop de
        pop de
        pop bc
        ld hl,(rest)
        inc h
        endp                            ; on into look_up_triple

; BC = the window's top, or 65535 if that is less. Return if all of it is higher.
; Destroys: AF
find_high macro
        local fits
        ld a,c
        or a
        ret nz
        ld bc,(asked_slack)
        ld a,c
        add a,e
        ld c,a
        ld a,b
        adc a,d
        ld b,a
        jr nc,fits
        ld bc,65535
fits:
        endm

; In:       HL = the triple's details
look_up_triple: proc
        local too_high, small, next_small, hit
        find_high
        ld a,b
        or a
        jr z,small
        inc l
        ld a,(hl)
        inc l
        ld h,(hl)
        ld l,a
        dec hl
too_high:
        inc hl
        ld a,c
        sub (hl)
        inc hl
        ld a,b
        sbc a,(hl)
        jr c,too_high
        call offer_words
        ld a,d
        or a
        ret nz
        ld c,255
small:  ld a,c
        sub e
        inc a
        ld b,a
        ld e,c
        ld a,(rest)
        or 3
        ld l,a
        ld h,BOUNDS
        ld d,(hl)
        inc h
        ld c,(hl)
next_small:
        ld a,(de)
        and c
        jr nz,hit
        dec e
        djnz next_small
        ret
hit:    ld a,e
        call found_byte
        dec e
        djnz next_small
        ret
        endp

; Pass on a list's values until one is below low.
; In:       HL = the first value's high byte, DE = low
; Destroys: AF, BC, HL
offer_words:
        ld b,(hl)
        dec hl
        ld a,(hl)
        ld c,a
        sub e
        ld a,b
        sbc a,d
        ret c
        call found_word
        inc hl
        inc hl
        inc hl
        jr offer_words

; In:       HL = the pair's details; a tile passes for a pair
look_up_pair: proc
        local small, next, skip
        find_high
        push hl
        dec h
        push bc
        ld a,c
        ld c,(hl)
        sub c
        inc l
        ld a,b
        ld b,(hl)
        sbc a,b
        jr c,small
        ld a,c
        sub e
        ld a,b
        sbc a,d
        call nc,found_word
small:  pop bc
        pop hl
        ld a,d
        or a
        ret nz
        sub b
        sbc a,a
        or c
        ld c,a
        ld b,3
next:   inc l
        ld a,c
        cp (hl)
        jr c,skip
        ld a,(hl)
        cp e
        call nc,found_byte
skip:   djnz next
        ret
        endp

; In:       A = a value of the rest
; Destroys: AF
found_byte:
        push bc
        ld c,a
        ld b,0
        call found_word
        pop bc
        ret

; In:       BC = a value of the rest
; Destroys: AF, BC
found_word:
        push de
        push hl
        ld d,b
        ld e,c
        ld c,0
        call found
        pop hl
        pop de
        ret
