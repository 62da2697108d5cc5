; Put the tiles into their records, largest first, and note every_tile and the twins.
; Destroys: AF, BC, DE, HL
sort_tiles: proc
        local next_tile, next_rival, ahead, behind
        ld hl,0
        ld (every_tile),hl              ; and twins
        ld a,(block_count)
        ld b,a                          ; B = tiles to go
        ld de,block_tiles
next_tile:                              ; DE = the tile's address, B = tiles to go
        push bc                         ; that count
        ld bc,(block_count - 1)         ; into B
        ld c,FIRST_TILE                 ; its bit moves up for each tile that goes before it
        ld hl,block_tiles               ; each rival in turn
        xor a
        ex af,af'                       ; A' = 255 once it is known to be a twin
next_rival:
        ld a,(de)
        cp (hl)                         ; the tile against the rival
        jr c,ahead                      ; the rival is larger,
        jr nz,behind                    ; or smaller
        ld a,l
        sub e                           ; negative if the rival comes earlier
        jp p,behind                     ; equal tiles keep their order
        ld a,255                        ; an equal tile goes before it
        ex af,af'
ahead:  sla c                           ; one more tile goes before it
behind: inc hl
        djnz next_rival

        ld hl,every_tile
        ld a,c                          ; the tile's bit
        or (hl)                         ; add it to the set
        ld (hl),a
        inc hl                          ; on to twins
        ex af,af'
        and c                           ; the same bit, if it is a twin
        or (hl)                         ; add it to those
        ld (hl),a
        ld a,(de)                       ; its value, and B = 0 for the bytes above
        ld l,c                          ; its record
        point_at TILE_VALUE
        ld (hl),a
        seek TILE_VALUE, PRODUCT_HIGH
        ld (hl),b                       ; a tile is a byte
        seek PRODUCT_HIGH, PAIR_SUM
        ld (hl),b                       ; which tells a tile from a pair
        seek PAIR_SUM, BOUND_LOW
        ld (hl),a                       ; a tile is its own bound
        seek BOUND_LOW, BOUND_HIGH
        ld (hl),b
        seek BOUND_HIGH, BOUND_TOP
        ld (hl),b
        inc de                          ; the next tile
        pop bc
        djnz next_tile
        ret
        endp
