; Quick tests that turn a narrow window away from all the triples of the rest at once.

; COMMON_TILES has, for each low byte, the tiles that are in every triple with a
; large value that ends so. If the rest lacks one of them, no triple of its has.
; In:       E = low's low byte, C = slack, B = 0
; Out:      Z if no triple can hit the window; otherwise L = tiles that one must hold
; Destroys: AF, H
filter_large: proc
        local next_value, possible, done
        push de
        ld a,(rest)
        cpl
        ld d,a
        ld l,e
        ld h,COMMON_TILES
        ld e,NO_TRIPLE
        ld b,c
        inc b
next_value:
        ld a,(hl)
        and d
        jr z,possible
        inc l
        djnz next_value
        jr done
possible:
        ld a,(hl)
        and e
        ld e,a
        inc l
        djnz next_value
done:   ld l,e
        inc e
        pop de
        ret
        endp

; In:       E = low, C = slack, B = 0, for a window that ends below 256
; Out:      Z if no triple of the rest has a value in it
; Destroys: AF, HL
filter_small: proc
        local next_value, done
        push bc
        push de
        ld b,c
        inc b
        ld a,(rest)
        rrca
        rrca
        ld d,a
        add a,a
        add a,d
        add a,low (triples_in - 3 * FIRST_FOUR)
        ld l,a
        adc a,high (triples_in - 3 * FIRST_FOUR)
        sub l
        ld h,a
        ld a,e
        ld c,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld e,(hl)
        ld l,a
next_value:
        ld h,SMALL_VALUES
        ld a,(hl)
        and c
        jr nz,done
        inc h
        ld a,(hl)
        and d
        jr nz,done
        inc h
        ld a,(hl)
        and e
        jr nz,done
        inc hl                          ; keeps Z
        djnz next_value
done:   pop de
        pop bc
        ret
        endp

; For each set from the first of four tiles, its triples' bits in the three pages.
; Triples take their bits in the order of triple_sets.
FIRST_FOUR      equ 15

; One page's bits, less those of the triples that hold a tile which the set lacks.
bits_on_offer macro with_0, with_1, with_2, with_3, with_4, with_5
barred  defl ((lacks & 1) * with_0) | ((lacks >> 1 & 1) * with_1) | ((lacks >> 2 & 1) * with_2)
barred  defl barred | ((lacks >> 3 & 1) * with_3) | ((lacks >> 4 & 1) * with_4) | ((lacks >> 5) * with_5)
        db 255 - barred
        endm

triples_in:
lacks   defl 63 - FIRST_FOUR
        rept 63 - FIRST_FOUR
        bits_on_offer %10110111, %01011011, %01101101, %10001110, %11110000, %00000000
        bits_on_offer %00101100, %01010101, %10011010, %11100011, %00000011, %11111100
        bits_on_offer %00000001, %00000010, %00000100, %00001000, %00001111, %00001111
lacks   defl lacks - 1
        endm
