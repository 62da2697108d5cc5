; List the values of three tiles. While that goes on, H' and C' are the triple's
; page and bit.

; Destroys: AF, HL
clear_tables:
        ld hl,1
        ld (BOUNDS * 256),hl            ; the empty set's most
        dec l
        ld (BOUNDS * 256 + 2),hl
        ld hl,lists + LISTS_SIZE
        ld (list_start),hl
        ld hl,SMALL_VALUES * 256 - 128    ; the last bit of the page before
        ld (last_bit),hl
        ret

; In:       rest = the set, whose record has its most
; Destroys: AF, BC, DE, HL, BC', HL'
list_triple: proc
        local next_tile
        if OPT_TWINS
        ld a,(rest)
        call find_stray_twins
        ret nz                          ; nothing will be asked of it
        endif
        ld a,(last_bit + 1)
        cp SMALL_VALUES - 1
        ld a,255
        ld hl,COMMON_TILES * 256
        call z,fill_page                ; before the first triple
        call open_triple
        call join_all
        ld a,(rest)
        drop_twins
next_tile:
        take_first
        push af
        call join_tile
        pop af
        or a
        jr nz,next_tile
        ld hl,(rest)
        jp close_list
        endp

; Store the sum of all three tiles, and their product.
join_all:
        ld a,(rest)
        call take_last
        ld l,b
        ld h,BOUNDS
        ld b,(hl)
        ld l,a
        inc h
        ld a,(hl)
        call store_sum
        dec b
        ret z                           ; with a 1, most is not the product
        ld a,(rest)
        call load_most
        ex de,hl
        ld a,c
        or a
        jp nz,note_common
        jr store_value

; Give the triple a clear bit and an empty list.
open_triple: proc
        local same_page
        ld hl,(last_bit)
        rlc l
        jr nc,same_page
        inc h
        xor a
        ld l,a
        call fill_page
        inc l
same_page:
        ld (last_bit),hl
        push hl
        exx
        pop hl
        ld c,l
        exx
        ex de,hl
        ld hl,(rest)
        inc l
        inc l
        ld (hl),e
        inc l
        ld (hl),d
        jp open_list
        endp

; In:       HL = the start of a page, A = what to fill it with
; Destroys: F
fill_page:
        rept 8
        ld (hl),a
        inc l
        endm
        jp nz,fill_page
        ret

; In:       A and B = two bytes
; Destroys: AF, DE, HL
store_sum:
        add a,b
        jr nc,store_small
        ld l,a
        ld h,1                          ; on into store_value

; In:       HL = a value of the triple; a zero does no harm
; Destroys: AF, DE, HL
store_value:
        ld a,h
        or a
        jp nz,store_large
        ld a,l
store_small:
        exx
        ld l,a
        ld a,(hl)
        or c
        ld (hl),a
        exx
        ret

; In:       A and B = two bytes
; Destroys: AF
store_difference:
        sub b
        jr nc,store_small
        neg
        jr store_small

; Store what one tile makes with the other two, a and b. The forms that are left
; out here come up in another tile's turn.
; In:       B = the tile's bit
join_tile: proc
        local small_product, no_quotient
        ld a,(rest)
        ld e,a
        xor b
        ld c,a
        push bc
        dec a
        and c
        ld c,a                          ; b's bit
        or b
        ld b,e
        call load_product
        push de
        ld a,b
        xor c
        call load_product
        ex de,hl
        pop de
        push hl
        sbc hl,de
        ex (sp),hl
        add hl,de
        call store_value                ; tile * (a + b)
        pop hl
        call store_value                ; tile * (a - b)

        pop bc
        ld h,BOUNDS
        ld l,b
        ld b,(hl)
        ld l,c
        ld e,(hl)
        inc l
        ld d,(hl)
        push de
        inc h
        ld d,(hl)
        ld l,c
        ld e,(hl)
        push de
        set 1,l
        ld c,(hl)
        ld a,e
        call store_difference           ; a + b - tile
        ld a,c
        or a
        jr z,no_quotient
        call store_sum                  ; a / b + tile
        ld a,c
        call store_difference
no_quotient:
        pop de
        push de
        call store_byte_ratio           ; (a + b) / tile
        pop de
        ld e,d
        call store_byte_ratio           ; (a - b) / tile

        pop de
        push de
        ld l,b
        ld h,0
        add hl,de
        call store_value                ; a * b + tile
        pop de
        ld a,d
        or a
        jr z,small_product
        push de
        ld a,e
        sub b
        ld l,a
        ld a,d
        sbc a,0
        ld h,a
        call store_value                ; a * b - tile
        pop de
        ld l,b
        ld c,0
        call divide_long_byte           ; a * b / tile
        or a
        ret nz
        ex de,hl
        jp store_value
small_product:
        ld a,e
        call store_difference
        endp                            ; on into store_byte_ratio

; Store the larger of two bytes divided by the smaller, if that is exact.
; In:       E = a byte, B = a tile
; Destroys: AF, DE, HL
store_byte_ratio: proc
        local ordered
        ld l,b
        ld a,e
        cp l
        jr nc,ordered
        ld e,l
        ld l,a
ordered:
        ld a,l
        cp 2
        ret c
        call divide_exactly
        jp store_small
        endp

; In:       A = a pair
; Out:      DE = its product; no carry
; Destroys: AF, HL
load_product:
        ld l,a
        ld h,BOUNDS
        ld a,(hl)
        inc l
        ld d,(hl)
        inc l
        inc l
        inc h
        sub (hl)
        ld e,a
        ret
