; What is known of each set of tiles, and the macros that reach it by name.
;
; A set has one bit for each tile, the largest tile lowest. The two bits below them are
; left clear, so that a set is also the low address byte of its record. The record is
; four bytes in each of two pages. A long is a 24-bit number: low, high and top byte.

FIRST_TILE      equ 4
TRIPLES         equ 20
RECORD_PAGES    equ 2

; A field is 256 * its page + its offset. Every set has an upper bound: see bounds.asm.
BOUND_LOW       equ 001h
BOUND_HIGH      equ 002h
BOUND_TOP       equ 003h

; A pair has the four values that it makes, with 0 for one that it cannot.
PRODUCT_HIGH    equ 000h
PRODUCT_LOW     equ 100h
PAIR_SUM        equ 101h
PAIR_DIFFERENCE equ 102h
PAIR_QUOTIENT   equ 103h

; One tile is its own product, and its PAIR_SUM is 0.
TILE_VALUE      equ PRODUCT_LOW

; A triple has the address of its slot instead, and two bytes that pick out its marks.
SLOT_HIGH       equ 000h
SLOT_LOW        equ 100h
TRIPLE_MARKS    equ 101h                ; its bit in one page of MARKS, and a zero for the other

; A slot holds a triple's lists: see lists.asm. It never crosses a page, and its address
; is always given as that of LARGE_LIST.
SLOT_SET        equ 0                   ; the triple
MARK_PAGE       equ 1                   ; the page that marks its values,
MARK_BIT        equ 2                   ; and its bit there
PRODUCT_BYTE    equ 3                   ; its outline: the high byte of its bound,
OTHERS_ABOVE    equ 4                   ; and one more than that of any value but its product
LARGE_LIST      equ 5                   ; a zero, as the high byte of an entry before the first
SMALL_LIST      equ 63
SLOT_SIZE       equ 64

; rest_triples has an entry for each listed triple in the rest, and then a zero.
; ENTRY_MARKS lies over the end of the entry before: no rest needs both it and OVER_PRODUCT.
ENTRY_MARKS     equ 0 - 2               ; a copy of TRIPLE_MARKS
ENTRY_SLOT_HIGH equ 0
ENTRY_SLOT_LOW  equ 1
ENTRY_TILE      equ 2                   ; in a rest of four: the fourth tile,
OVER_LIMIT      equ 3                   ; a word that only the product's quotient by it can exceed,
OVER_PRODUCT    equ 5                   ; and the low word of that quotient
ENTRY_SIZE      equ 7

; Step a register up or down. The carry is kept.
step_by macro register, distance
        if (distance) < 8000h
        rept distance
        inc register                    ; on to a later field
        endm
        else
        rept 0 - (distance)
        dec register                    ; back to an earlier one
        endm
        endif
        endm

; In:       L = a set
; Out:      HL = the address of one of its fields
; Destroys: F, but for the carry
point_at macro field
        ld h,RECORDS + (high (field))   ; the field's page
        step_by l, low (field)
        endm

; Move HL from one field of a record, or of a slot, to another.
; Destroys: F, but for the carry
seek macro from_field, to_field
        step_by h, (high (to_field)) - (high (from_field))
        step_by l, (low (to_field)) - (low (from_field))
        endm

; Move HL from anywhere in a slot to one of its fields.
; Destroys: AF
seek_in_slot macro field
        ld a,l
        and 256 - SLOT_SIZE             ; the slot's first byte
        if field
        or field
        endif
        ld l,a
        endm

; In:       L = a tile or a pair
; Out:      DE = its product; HL = the address of PRODUCT_LOW
; Destroys: F, but for the carry
load_product macro
        point_at PRODUCT_HIGH
        ld d,(hl)                       ; the high byte,
        seek PRODUCT_HIGH, PRODUCT_LOW
        ld e,(hl)                       ; and the low byte, a page further on
        endm

; In:       L = a listed triple
; Out:      DE = its slot; HL = the address of SLOT_LOW
; Destroys: F, but for the carry
load_slot macro
        point_at SLOT_HIGH
        ld d,(hl)                       ; the high byte,
        seek SLOT_HIGH, SLOT_LOW
        ld e,(hl)                       ; and the low byte, a page further on
        endm

; In:       A = a set
; Out:      C:DE = its bound
; Destroys: F, HL
load_bound:
        ld l,a                          ; a set is the low byte of its record's address
        point_at BOUND_LOW
        ld e,(hl)
        seek BOUND_LOW, BOUND_HIGH
        ld d,(hl)
        seek BOUND_HIGH, BOUND_TOP
        ld c,(hl)
        ret
