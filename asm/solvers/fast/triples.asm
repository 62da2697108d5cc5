; List the values of three tiles, a >= b >= c. While that goes on, H' and C' are the
; triple's page and bit. A value that fewer tiles make, or a zero, does no harm.

; In:       A = a value
; Destroys: AF
store_small macro
        exx
        ld l,a
        ld a,(hl)
        or c
        ld (hl),a
        exx
        endm

; In:       A = a byte, B = a tile
; Destroys: AF
store_difference macro
        sub b
        jr nc,$ + 4
        neg
        store_small
        endm

; Return if L is 0 or 1, or plainly cannot divide E.
; Destroys: AF
need_divisor macro
        ld a,l
        cp 2
        ret c
        need_zero_bits
        endm

; Join a tile to the pair on the stack, and keep that pair's product.
join_tile macro tile, product
        ld bc,(tile - 1)
        pop af
        call join_pair_and_tile
        ld (product),de
        endm

; Destroys: AF, B, HL
clear_tables: proc
        local fill
        ld hl,lists + LISTS_SIZE
        ld (list_start),hl
        ld hl,SMALL_VALUES * 256 - 128  ; the last bit of the page before
        ld (last_bit),hl
        ld hl,COMMON_TILES * 256
        ld a,NO_TRIPLE
        ld b,1 + SMALL_PAGES
fill:   rept 16
        ld (hl),a
        inc l
        endm
        jp nz,fill
        xor a
        inc h
        djnz fill
        ret
        endp

; In:       rest = the set, last_bit = its bit and page
; Destroys: AF, BC, DE, HL, BC', HL'
list_triple:
        exx
        ld hl,(last_bit)
        ld c,l
        exx
        call open_list
        ld a,(rest)
        take_first
        push af                         ; the pair bc
        ld e,b
        take_first
        ld c,a
        or e
        push af                         ; the pair ac
        ld a,e
        or b
        push af                         ; the pair ab
        ld h,BOUNDS
        ld l,c
        ld c,(hl)
        ld l,b
        ld b,(hl)
        ld l,e
        ld a,(hl)
        ld (tile_a),a
        ld (tile_c),bc                  ; and tile_b
        call join_all
        join_tile tile_c, product_ab
        join_tile tile_b, product_ac
        join_tile tile_a, product_bc
        ld hl,(product_ac)
        ld de,(product_ab)
        call store_multiples            ; a * (b + c) and a * (b - c)
        ld hl,(product_bc)
        ld de,(product_ab)
        call store_multiples
        ld hl,(product_bc)
        ld de,(product_ac)
        call store_multiples
        ld hl,(rest)
        ld de,(list_start)
        dec de
        ld (hl),e
        inc l
        ld (hl),d
        inc l
        ld de,(last_bit)
        ld (hl),e
        inc l
        ld (hl),d
        ret

; Store the sum of all three tiles, and their product.
; In:       A, B and C = the tiles, C the smallest
; Destroys: AF, C, DE, HL
join_all:
        add a,b
        add a,c
        ld l,a
        ld a,0
        rla
        ld h,a
        call store_value
        dec c
        ret z                           ; with a 1, most is not the product
        ld a,(rest)
        call load_most
        ex de,hl
        ld a,c
        or a
        jp nz,note_common
        jr store_value

; Store the sum and the difference of two products that share a tile.
; In:       DE = the larger, HL = the smaller
; Destroys: AF, BC, DE, HL
store_multiples:
        ld a,e
        sub l
        ld c,a
        ld a,d
        sbc a,h
        ld b,a
        add hl,de
        call store_value
        ld h,b
        ld l,c                          ; on into store_value

; In:       HL = a value
; Destroys: AF, DE, HL
store_value:
        ld a,h
        or a
        jp nz,store_large
        ld a,l
store_byte:
        store_small
        ret

; Store what a tile makes with a pair, x and y, but for the tile times x + y or x - y.
; The other forms that are left out come up in another tile's turn.
; In:       A = the pair, B = the tile
; Out:      DE = the pair's product
; Destroys: AF, BC, HL
join_pair_and_tile: proc
        local no_quotient, large_product
        load_product
        push de
        dec l
        ld a,(hl)
        push hl
        ld e,a
        store_difference                ; x + y - tile
        call store_ratio
        pop hl
        inc l
        inc l
        ld e,(hl)
        inc l
        ld c,(hl)
        call store_ratio                ; (x - y) / tile
        ld a,c
        or a
        jr z,no_quotient
        add a,b
        store_small                     ; x / y + tile
        ld a,c
        store_difference
no_quotient:
        pop de
        push de
        ld l,b
        ld h,0
        add hl,de
        call store_value                ; x * y + tile
        pop de
        push de
        ld a,d
        or a
        jr nz,large_product
        ld a,e
        store_difference
        call store_ratio
        pop de
        ret
large_product:
        ld a,e
        sub b
        ld l,a
        ld a,d
        sbc a,0
        ld h,a
        call store_value                ; x * y - tile
        pop de
        ld l,b
        need_divisor
        push de
        ld c,0
        call divide_long_byte
        ex de,hl
        or a
        call z,store_value              ; x * y / tile
        pop de
        ret
        endp

; Store the larger of two bytes divided by the smaller, if that is exact.
; In:       E = a byte, B = a tile
; Destroys: AF, DE, HL
store_ratio: proc
        local ordered, store_one
        ld l,b
        ld a,e
        sub l
        jr z,store_one
        jr nc,ordered
        ld l,e
        ld e,b
        neg
ordered:
        cp l
        ret c                           ; less than twice the smaller
        need_divisor
        ld a,e
        push bc
        call divide_bytes
        pop bc
        or a
        ret nz
        ld a,d
        jp store_byte
store_one:
        inc a
        jp store_byte
        endp
