; Answers a question for two tiles, by making each value of each free pair.

; In:       the rest's window; IX = the last filled slot
; Destroys: every register but IX and IY
try_pairs: proc
        local each_larger, each_smaller, each_operator, missed, next_smaller
        if OPT_REACH = 0
        ld a,(rest_low + 2)             ; rule `reach` would have stopped this
        or a
        ret nz                          ; two tiles make less than 65,536
        endif
        push ix
        pop hl
        inc hl                          ; HL walks the free tiles
each_larger:
        ld b,(hl)                       ; B is the larger tile
        inc hl                          ; the smaller tiles follow it
        ld a,(hl)
        or a
        ret z                           ; no tile follows it
        push hl                         ; the next larger tile
each_smaller:
        ld c,a                          ; and C is the smaller
        push hl
        ld e,b
        ld d,0                          ; DE is the larger tile
        call compare_high               ; if it is above the window, so are the product and the sum
        sbc a,a
        and "-" - "*"                   ; then start with the difference
        add a,"*"                       ; the operators go from the largest value down
each_operator:
        ld (ix + JOIN + 1),a            ; between the pair's two slots
        call join_tile
        jr c,missed                     ; the step is illegal
        ex de,hl                        ; DE is the pair's value
        ld hl,(rest_low)
        scf
        sbc hl,de                       ; how far it is below the window, less one
        jr z,missed                     ; just below the window
        jr nc,next_smaller              ; further below, and no later value is more than 1 larger
        call compare_high
        call nc,consider_tiles          ; it is not above the window either
missed: ld e,b
        ld d,0                          ; DE is the larger tile again
        ld a,(ix + JOIN + 1)            ; and A the operator
        next_operator
        jr c,each_operator
next_smaller:
        pop hl                          ; where the smaller tile is
        inc hl
        ld a,(hl)
        or a
        jr nz,each_smaller              ; until the zero that ends the hand
        pop hl
        jr each_larger
        endp

; In:       DE = a value
; Out:      carry if it is above the rest's window
; Destroys: A, HL
compare_high:
        ld a,(rest_high + 2)
        or a
        ret nz                          ; the window's high end is past any 16-bit value
        ld hl,(rest_high)
        sbc hl,de                       ; the high end less the value
        ret

; Consider the expression that ends with two more tiles.
; In:       B and C = the tiles; IX = the last filled slot. If (ix + JOIN + 1) is 0, only B counts
; Destroys: every register but BC, IX and IY
consider_tiles:
        ld (ix + CHOSEN + 1),b          ; they fill the next two slots
        ld (ix + CHOSEN + 2),c
        ld (ix + JOIN + 2),0            ; the expression ends there; on into consider
