; Makes every part of at most half a node's tiles. The tiles that it leaves are the rest.

; Step A through "*", "+", "-" and "/", which are 42, 43, 45 and 47.
; Out:      no carry after the last
next_operator macro
        inc a
        or 1
        cp "/" + 1
        endm

; Answer the node's question, with parts of one tile, then of two, then of three.
; In:       IX = the slot before the node's first; rest_size = how many tiles it must use
; Destroys: every register but IX and IY
try_parts: proc
        local each_size
        xor a
        ld (part_size),a                ; the loop starts by moving a tile into the part
each_size:
        ld hl,rest_size
        dec (hl)                        ; one tile fewer in the rest
        ld a,(hl)
        inc hl
        inc (hl)                        ; and one more in the part
        ld b,(hl)                       ; the part lacks all its tiles
        cp b
        ret c                           ; that is more than half
        call take_tile                  ; every part of that size
        jr each_size
        endp

; Join a tile to a value. The search does this so often that it minds the clock too.
; In:       DE = the value, C = the tile, A = an operator
; Out:      A:HL = what they make, or carry if the step is illegal
; Destroys: DE, BC', DE'
join_tile:
        push bc
        ld b,a                          ; the operator, for calculate
        check_clock                     ; which may end the search
        ex de,hl                        ; A:HL is to be the value
        ld e,c                          ; and C:DE the tile
        xor a
        ld d,a
        ld c,a
        call calculate                  ; in whichever order is legal
        pop bc
        ret

; Fill the next slot with each free tile in turn. Each is lifted out of the hand, and the one
; before is put in its place, which keeps the free tiles in order.
; In:       IX = the last filled slot, B = the tiles that the part lacks, DE = its value so far
; Destroys: every register but IX and IY
take_tile: proc
        local lift, each_tile, tried, next_tile, shift, join, in_order, each_operator
        inc ix                          ; the slot to fill
        if OPT_HALVES
        ld hl,(rest_size)               ; and H = part_size
        ld a,l
        cp h                            ; Z if they are halves
        endif
        push ix
        pop hl                          ; HL is where the tile comes from
        ld c,(hl)                       ; and C is the tile
        if OPT_HALVES
        jr nz,each_tile
        inc hl                          ; rule `halves`: the largest tile stays in the rest
        ld a,(hl)                       ; so start with the second
        else
        jr each_tile
        endif
lift:   ld (hl),c                       ; the tile before takes its place
        ld c,a
each_tile:
        ld (ix + CHOSEN),c              ; the slot is filled
        push hl
        push bc
        ld a,(part_size)
        sub b                           ; the part's tiles before this one
        jr nz,join                      ; there are some
        ld h,a
        ld l,c                          ; the first tile is the part's value
        call grow_part
tried:  pop bc
        pop hl
next_tile:
        inc hl                          ; the next free tile
        ld a,(hl)
        if OPT_TWINS
        cp c
        jr z,next_tile                  ; rule `twins`: an equal tile would do the same
        endif
        or a
        jr nz,lift                      ; until the zero that ends the hand

        ld (ix + 0),a                   ; a zero marks the slot's own place in the hand
shift:  dec hl                          ; C is the smallest tile, and belongs last
        ld a,(hl)
        ld (hl),c                       ; so each tile moves down one place
        ld c,a
        or a
        jr nz,shift                     ; until the largest has replaced that zero
        dec ix                          ; the slot is free again
        ret

join:   dec a
        jr nz,in_order                  ; it is the third tile
        ld a,e                          ; the first tile
        cp c
        jr c,tried                      ; a pair is taken once, with its larger tile first
in_order:
        ld a,"*"                        ; the first operator
each_operator:
        ld (ix + JOIN - 1),a            ; between the slot before and this one
        pop bc                          ; the count and the tile again
        push bc
        push de                         ; the value so far
        call join_tile
        call nc,grow_part               ; if the step is legal
        pop de
        ld a,(ix + JOIN - 1)            ; the operator again
        next_operator
        jr c,each_operator
        jr tried
        endp

; Take the part's next tile if it lacks one, and otherwise try it.
; In:       IX = its last slot, A:HL = its value, B = one more than the tiles that it lacks
; Destroys: every register but IX and IY
grow_part:
        ld (part),hl                    ; in case it is whole
        ld (part + 2),a
        ex de,hl                        ; if not, its two tiles make less than 65,536
        djnz take_tile                  ; it lacks a tile
try_part:
        ld a,(last_role)
        or a
        call z,aim                      ; at the root, a nearer answer narrows the window
        if OPT_REACH
        call bound_rest                 ; the rest is now known; djnz and aim both leave B zero
        endif
        call get_low
        call subtract                   ; carry unless the low end is above the part
        sbc a,a                         ; a part that is below the window cannot come first
        or 255 - (SUBTRACTING_FROM | DIVIDING_INTO)
        ld b,a                          ; on into rules
