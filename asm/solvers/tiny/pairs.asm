; Answers a question for two tiles, by making each value of each free pair.

; In:       the rest's window; IX = the last filled slot
; Destroys: every register but IX and IY
try_pairs: proc
        local each_larger, each_smaller, each_operator, missed, next_smaller
        if not OPT_REACH
        ld a,(rest_low + 2)
        or a
        ret nz                          ; two tiles make less than 65,536
        endif
        push ix
        pop hl
        inc hl                          ; HL walks the free tiles
each_larger:
        ld b,(hl)                       ; B is the larger tile
        inc hl
        ld a,(hl)
        or a
        ret z                           ; no tile follows it
        push hl
each_smaller:
        ld c,a                          ; and C is the smaller
        push hl
        ld a,"*"
each_operator:
        ld (ix + JOIN + 1),a
        ld e,b
        ld d,0
        call join_tile
        jr c,missed                     ; the step is illegal
        ex de,hl                        ; DE is the pair's value
        ld hl,(rest_low)
        scf
        sbc hl,de
        jr z,missed                     ; just below the window
        jr nc,next_smaller              ; further below, and no later value is more than 1 larger
        ld a,(rest_high + 2)
        ld hl,(rest_high)
        or a
        sbc hl,de
        sbc a,0
        call nc,consider_tiles          ; it is not above the window either
missed: ld a,(ix + JOIN + 1)
        next_operator
        jr c,each_operator
next_smaller:
        pop hl
        inc hl
        ld a,(hl)
        or a
        jr nz,each_smaller
        pop hl
        jr each_larger
        endp

; Consider the expression that ends with two more tiles.
; In:       B and C = the tiles; IX = the last filled slot. If (ix + JOIN + 1) is 0, only B counts
; Destroys: every register but BC, IX and IY
consider_tiles:
        ld (ix + CHOSEN + 1),b
        ld (ix + CHOSEN + 2),c
        ld (ix + JOIN + 2),0            ; the expression ends there; on into consider
