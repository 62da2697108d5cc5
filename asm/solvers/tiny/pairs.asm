; Answers a question for two tiles, by making each value of each free pair.

; In:       rest_low, HL = the window's high end, in 16 bits; IX = the last filled slot
; Destroys: every register but IX and IY
try_pairs: proc
        local each_larger, each_smaller, next_smaller, next_larger, smaller_done
        ld (rest_high),hl
        push ix
        pop hl
        inc hl
        ld b,(hl)                       ; B is the larger tile
each_larger:
        inc hl
        ld a,(hl)
        or a
        ret z                           ; no tile follows it
        push hl
each_smaller:
        ld c,a                          ; and C is the smaller
        push hl
        call try_pair
        pop hl
next_smaller:
        inc hl
        ld a,(hl)
        if OPT_TWINS
        cp c
        jr z,next_smaller
        endif
        or a
        jr nz,each_smaller
        pop hl
        if OPT_TWINS
        ld a,b
        dec hl
next_larger:
        inc hl
        cp (hl)
        jr z,next_larger
        ld a,(hl)
        or a
        ret z
        endif
        ld b,(hl)
        jr each_larger
        endp

; Try the pair's product, sum, difference and quotient.
; In:       B = the larger tile, C = the smaller; the rest's window; IX = the last filled slot
; Destroys: every register but BC, IX and IY
try_pair:
        push bc
        ld e,b
        ld b,c
        ld d,0
        ld c,d
        call multiply_byte
        pop bc
        ld a,"*"
        call try_value
        ld a,(rest_low + 1)
        or a
        ret nz                          ; the other three are at most 200
        ld h,a
        ld a,b
        add a,c
        ld l,a
        ld a,"+"
        call try_value
        ld a,(rest_low)
        dec a
        cp b
        ret nc                          ; the other two are at most the larger tile
        ld h,0
        ld a,b
        sub c                           ; zero is below every window
        ld l,a
        ld a,"-"
        call try_value
        push bc
        ld l,b
        ld e,c
        xor a
        ld h,a
        ld d,a
        ld c,a
        call divide
        pop bc
        ret c                           ; it leaves a remainder
        ld a,"/"                        ; on into try_value

; Consider the expression that ends with this pair, if the pair's value is in the window.
; In:       HL = the value, A = its operator, BC = the pair; IX = the last filled slot
; Destroys: every register but BC, IX and IY
try_value:
        ex de,hl
        ld hl,(rest_high)
        or a
        sbc hl,de
        ret c                           ; above the window
        ld hl,(rest_low)
        scf
        sbc hl,de
        ret nc                          ; below it
        ld (ix + CHOSEN + 1),b
        ld (ix + CHOSEN + 2),c
        ld (ix + JOIN + 1),a            ; on into consider
