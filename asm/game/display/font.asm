; The small font: the ROM's in bold, with shapes of our own where that would blot, and for French.

FIRST_CHARACTER equ " "
ROM_CHARACTERS  equ 96

E_ACUTE         equ 128
A_GRAVE         equ 129
C_CEDILLA       equ 130
E_GRAVE         equ 131
ELLIPSIS        equ 132
SLASH           equ 133                 ; "/" itself is drawn as a division sign

; Build the font and point CHARS at it, so that tools that read the screen know it.
; Destroys: AF, BC, DE, HL
make_font: proc
        local embolden, next_shape
        ld hl,font - FIRST_CHARACTER * CELL
        ld (CHARS),hl
        ld hl,ROM_FONT
        ld de,font
        ld bc,ROM_CHARACTERS * CELL
embolden:
        ld a,(hl)
        add a,a
        or (hl)
        ld (de),a
        inc de
        cpi
        jp pe,embolden
        ld de,own_shapes
next_shape:
        ld a,(de)
        or a
        ret z
        inc de
        call shape_address
        ex de,hl
        ld bc,CELL
        ldir
        ex de,hl
        jr next_shape
        endp

; In:       A = a character, B, C = a cell, (colour)
; Out:      C = the next column
; Destroys: AF
draw_character:
        push hl
        call shape_address
        call draw_cell
        pop hl
        ret

; In:       A = a character
; Out:      HL = its shape
; Destroys: F
shape_address:
        push de
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        add hl,hl
        ld de,font - FIRST_CHARACTER * CELL
        add hl,de
        pop de
        ret

own_shapes:
        db "0",         0x00, 0x7C, 0xC6, 0xC6, 0xC6, 0xC6, 0x7C, 0x00
        db "*",         0x00, 0x00, 0x66, 0x3C, 0x18, 0x3C, 0x66, 0x00
        db "/",         0x00, 0x18, 0x18, 0x00, 0x7E, 0x00, 0x18, 0x18
        db "M",         0x00, 0xC6, 0xEE, 0xFE, 0xD6, 0xC6, 0xC6, 0x00
        db "W",         0x00, 0xC6, 0xC6, 0xD6, 0xFE, 0xEE, 0xC6, 0x00
        db "m",         0x00, 0x00, 0xEC, 0xFE, 0xD6, 0xD6, 0xC6, 0x00
        db "w",         0x00, 0x00, 0xC6, 0xD6, 0xD6, 0xFE, 0x6C, 0x00
        db E_ACUTE,     0x0C, 0x10, 0x78, 0xCC, 0xF8, 0xC0, 0x7C, 0x00
        db E_GRAVE,     0x60, 0x10, 0x78, 0xCC, 0xF8, 0xC0, 0x7C, 0x00
        db A_GRAVE,     0x60, 0x10, 0x78, 0x0C, 0x7C, 0xCC, 0x7C, 0x00
        db C_CEDILLA,   0x00, 0x00, 0x3C, 0x60, 0x60, 0x60, 0x3C, 0x18
        db ELLIPSIS,    0x00, 0x00, 0x00, 0x00, 0x00, 0xDB, 0xDB, 0x00
        db SLASH,       0x00, 0x06, 0x0C, 0x18, 0x30, 0x60, 0xC0, 0x00
        db 0
