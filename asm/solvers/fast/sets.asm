; Fill in the sets' records, from the records of smaller sets.

; Put the tiles into their records, largest first, and note every_tile.
; Destroys: AF, BC, DE, HL
sort_tiles: proc
        local next_tile, next_rival, ahead, behind
        ld a,(block_count)
        ld b,a
        xor a
        ld (every_tile),a
        ld (twins),a
        ld de,block_tiles
next_tile:
        push bc
        ld bc,(block_count - 1)
        ld c,FIRST_TILE                 ; moves up for each tile that goes before this one
        ld hl,block_tiles
next_rival:
        ld a,(de)
        cp (hl)
        jr c,ahead
        jr nz,behind
        ld a,l
        sub e
        jp p,behind                     ; equal tiles keep their order
ahead:  sla c
behind: inc hl
        djnz next_rival
        ld h,BOUNDS
        ld l,c
        ld a,(de)
        ld (hl),a
        ld hl,every_tile
        ld a,c
        or (hl)
        ld (hl),a
        inc de
        pop bc
        djnz next_tile
        ret
        endp

; Give every set its most: a value that it cannot exceed, or the largest long. That
; is the product of its tiles, but that a 1 does more by being added.
; Destroys: AF, BC, DE, HL
find_mosts: proc
        local next_tile, next_set, add_one, joined, store, tile_done
        ld hl,1
        ld (BOUNDS * 256),hl            ; the empty set's
        dec l
        ld (BOUNDS * 256 + 2),hl
        ld a,FIRST_TILE
next_tile:
        ld (last_tile),a
        ld l,a
        ld h,BOUNDS
        ld e,(hl)
        ld d,0
        ld (operand),de
        ld c,d
        jr store
next_set:                               ; A = the tiles before the last
        push hl
        call load_most
        ld hl,(operand)
        dec l
        jr z,add_one
        inc l
        call multiply_long
        jr joined
add_one:
        push de
        push bc
        call take_last
        call load_most
        ld a,c
        pop bc
        pop hl
        add hl,de
        adc a,c
joined: ex de,hl
        ld c,a
        pop hl
        jr nc,store
        ld de,65535                     ; the largest long
        ld c,e
store:  ld a,l
        ld (hl),e
        inc l
        ld (hl),d
        inc l
        ld (hl),c
        inc l
        ld (hl),a                       ; so far, each set is its own bound
        inc l
        ret z
        ld a,(last_tile)
        ld b,a
        and l
        ld a,l
        jr z,tile_done
        xor b
        jr next_set
tile_done:
        ld hl,every_tile
        cp (hl)
        jr c,next_tile
        ret
        endp

; Each prepare_ routine takes A = rest = the set, and destroys every register.
prepare_tile: proc
        local no_twin
        ld l,a
        ld h,BOUNDS
        ld b,(hl)
        if OPT_TWINS
        srl l                           ; before the first tile lies a zero of the empty set's
        ld c,(hl)
        ld l,a
        ld a,b
        cp c
        jr nz,no_twin
        ld a,(twins)
        or l
        ld (twins),a
no_twin:
        endif
        inc h
        xor a
        ld (hl),a
        inc l
        ld (hl),b
        inc l
        ld (hl),a
        inc l
        ld (hl),a
        jp ask_for_the_game
        endp

prepare_pair: proc
        local no_one, inexact
        ld h,BOUNDS
        ld l,a
        ld d,(hl)                       ; most's low byte
        take_first
        ld l,b
        ld e,(hl)                       ; the larger tile
        ld l,a
        ld b,(hl)
        ld a,b
        cp 2
        jr nc,no_one
        ld d,e
no_one: ld hl,(rest)
        add a,e
        ld (hl),a
        inc l
        ld (hl),d
        inc l
        ld a,e
        sub b
        ld (hl),a
        inc l
        push hl
        ld a,e
        ld l,b
        call divide_bytes
        pop hl
        ld (hl),0
        or a
        jr nz,inexact
        ld (hl),d
inexact:
        jp ask_for_the_game
        endp

prepare_triple: proc
        local same_page
        ld hl,(last_bit)
        rlc l
        jr nc,same_page
        inc h
same_page:
        ld (last_bit),hl
        if OPT_TWINS
        call find_stray_twins
        ret nz                          ; nothing will be asked of it
        endif
        call list_triple
        check_clock
        jp ask_for_the_game
        endp

; Until it is listed, what two pairs make is bounded by most.
prepare_four:
        call load_most
        inc h
        ld (hl),0
        ld l,a
        ld a,c
        add a,255
        sbc a,a
        or d
        ld (hl),a
        ret

        if OPT_TWINS
; A set that stands for its equals holds the last of any equal tiles.
; In:       A = a set
; Out:      B = the set; A = the twins that it lacks, and Z if there are none
; Destroys: C
find_stray_twins:
        ld bc,(twins)
        ld b,a
        rlca
        and c
        or b
        xor b
        ret
        endif

; In:       A = a set
; Out:      C:DE = its most; HL = the address of its top byte
; Destroys: F
load_most:
        ld l,a
        ld h,BOUNDS
        ld e,(hl)
        inc l
        ld d,(hl)
        inc l
        ld c,(hl)
        ret

; In:       A = a set, not empty
; Out:      B = its last tile, which is the smallest; A = the others
take_last: proc
        local next
        ld b,1
next:   rrc b
        cp b
        jr c,next
        xor b
        ret
        endp
