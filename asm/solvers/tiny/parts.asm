; Makes every part of at most half a node's tiles. The tiles that it leaves are the rest.

; Answer the node's question, with parts of one tile, then of two, then of three.
; In:       IX = the slot before the node's first; rest_size = how many tiles it must use
; Destroys: every register but IX and IY
try_parts: proc
        local each_size
        xor a
        ld (part_size),a
each_size:
        ld hl,rest_size
        dec (hl)                        ; one tile fewer in the rest
        ld a,(hl)
        inc hl
        inc (hl)                        ; and one more in the part
        ld b,(hl)
        cp b
        ret c                           ; that is more than half
        ld de,0                         ; the part has no value yet
        call take_tile
        jr each_size
        endp

; Fill the next slot with each free tile in turn. Swapping them in from left to right keeps
; the tiles behind the slot in order.
; In:       IX = the last filled slot, DE = the part's value so far, B = the tiles that it lacks
; Destroys: every register but IX and IY
take_tile: proc
        local each_tile, next_tile, put_back, shift
        inc ix
        push ix
        pop hl                          ; HL is where the tile comes from
        ld c,(hl)                       ; and C is the tile
each_tile:
        ld (ix + CHOSEN),c
        push hl
        push de
        push bc
        call join_tile
        pop bc
        pop de
        pop hl
next_tile:
        inc hl
        ld a,(hl)
        if OPT_TWINS
        cp c
        jr z,next_tile                  ; rule `twins`: an equal tile would do the same
        endif
        or a
        jr z,put_back
        ld (hl),c                       ; the tile that has been tried takes its place
        ld c,a
        jr each_tile

put_back:                               ; C is the smallest tile, and belongs last
        push ix
        pop hl
        ld d,h
        ld e,l
shift:  inc hl                          ; move the others down by one slot
        ld a,(hl)
        ld (de),a
        inc de
        or a
        jr nz,shift
        dec hl
        ld (hl),c                       ; over the zero that was just moved down
        dec ix
        ret
        endp

; Join the slot's tile to the part with each operator.
; In:       IX = the slot, C = its tile, DE = the value so far or 0, B = the tiles lacking, with it
; Destroys: every register but IX and IY
join_tile: proc
        local joined, in_order, each_operator
        ld a,d
        or e
        jr nz,joined
        ld h,a                          ; the first tile is the value
        ld l,c
        if OPT_REACH
        call bound_rest
        endif
        xor a
        jr grow_part

joined: bit 7,(ix + JOIN - 2)
        jr z,in_order                   ; it is the third tile
        ld a,e
        cp c
        ret c                           ; a pair is taken once, with its larger tile first
in_order:
        if OPT_REACH
        call bound_rest
        endif
        ld hl,operators
each_operator:
        ld a,(hl)
        or a
        ret z
        ld (ix + JOIN - 1),a
        push hl
        push de
        push bc
        push bc
        ld b,a
        ld l,c
        xor a
        ld h,a                          ; A:HL is the tile
        ld c,a                          ; and C:DE the value so far
        call calculate
        pop bc
        call nc,grow_part
        pop bc
        pop de
        pop hl
        inc hl
        jr each_operator
        endp

operators:      db "*+-/", 0

; In:       IX = the part's last slot, A:HL = its value, B = one more than the tiles that it lacks
; Destroys: every register but IX and IY
grow_part:
        dec b
        jp z,undo_each
        ex de,hl                        ; two tiles make less than 65,536
        jr take_tile
