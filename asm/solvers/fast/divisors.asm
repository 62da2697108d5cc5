; The rule `reach`, for a triple that is divided. Its product stands far above its other
; values, and most windows would land between them. These tests see that before multiplying.

        if OPT_REACH

; For the triple in `slot`, and any window within a tile of the game's, work out the
; divisors that can serve: up to divisor_limit, and those that suit its product.
; Destroys: AF, BC, DE, HL
limit_divisors:
        ld a,(outside)
        take_first
        ld l,b                          ; the first is the largest
        point_at TILE_VALUE
        ld c,(hl)
        ld b,0                          ; BC = the largest tile outside the rest
        ld hl,(game_node + NODE_LOW)
        ld de,LARGEST_HUGE_QUOTIENT + 1
        or a
        sbc hl,de                       ; no carry if low is above such quotients
        ret c                           ; so low a window may need any divisor
        sbc hl,bc
        ret c                           ; and so may one that a tile brings as low
        add hl,de                       ; the lowest of the windows' values
        push hl                         ; one copy for each division by it
        push hl
        add hl,bc
        add hl,bc                       ; and two tiles higher
        ld bc,(game_node + NODE_SLACK)
        add hl,bc                       ; the highest
        call divide_rest_bound
        ld (least_divisor),de           ; the product over the highest,
        pop hl                          ; the lowest
        call divide_rest_bound
        ld (greatest_divisor),de        ; and over the lowest
        ld hl,(slot)
        seek LARGE_LIST, OTHERS_ABOVE
        ld h,(hl)                       ; H = OTHERS_ABOVE
        ld l,0                          ; above all the values but the product
        pop de                          ; the lowest again
        call divide                     ; that over the lowest
        ld (divisor_limit),bc
        ret

; In:       HL = a divisor, above 30
; Out:      DE = the rest's bound divided by it
; Destroys: AF, BC, HL
divide_rest_bound:
        ld de,(rest_ceiling)            ; the rest is one triple, so this is its bound
        ld bc,(rest_ceiling + 2)        ; into C
        jp divide_long

; In:       DE = a divisor
; Out:      carry if limit_divisors has ruled it out
; Destroys: AF, HL
check_divisor:
        ld hl,(divisor_limit)
        or a
        sbc hl,de                       ; carry if the divisor is past the limit
        ret nc                          ; it is small enough for the other values

; In:       DE = a divisor above divisor_limit, and carry
; Out:      carry if it does not suit the product either
; Destroys: AF, HL
check_large_divisor:
        ld hl,(least_divisor)
        sbc hl,de                       ; less the carry
        ccf                             ; carry if the divisor is below the least
        ret c                           ; the product would stay above every window,
        ld hl,(greatest_divisor)
        sbc hl,de                       ; or fall below them
        ret

; Give each entry of rest_triples the outline of its triple divided by the fourth tile.
; Destroys: AF, BC, DE, HL, IX
outline_quotients: proc
        local next
        ld ix,rest_triples
next:   ld h,(ix + ENTRY_SLOT_HIGH)     ; HL = the triple's slot
        inc h
        dec h
        ret z                           ; the zero at the end
        ld l,(ix + ENTRY_SLOT_LOW)
        seek LARGE_LIST, OTHERS_ABOVE
        ld d,(hl)                       ; D = OTHERS_ABOVE
        ld e,0                          ; above all the values but the product
        ld c,e                          ; C:DE = that limit
        seek OTHERS_ABOVE, SLOT_SET
        ld a,(hl)
        push af                         ; the triple
        ld l,(ix + ENTRY_TILE)
        call divide_long_byte           ; DE = the limit over the tile
        ld a,e
        or l                            ; no less than the tile, which may be divided instead
        ld (ix + OVER_LIMIT),a
        ld (ix + OVER_LIMIT + 1),d
        pop af                          ; the triple
        call load_bound                 ; C:DE = its product
        ld l,(ix + ENTRY_TILE)
        call divide_long_byte           ; C:DE = the product's quotient
        ld (ix + OVER_PRODUCT),e        ; only the low word is kept
        ld (ix + OVER_PRODUCT + 1),d
        ld de,ENTRY_SIZE
        add ix,de                       ; the next entry
        jr next
        endp

        endif
