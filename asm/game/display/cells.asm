; The screen as cells of 8 by 8 pixels. Throughout the game, B is a row and C a column.

CELL            equ 8

ON_BLACK        equ BRIGHT
ON_BLUE         equ BRIGHT + PAPER * BLUE

at macro row, column
        ld bc,256 * (row) + (column)
        endm

; Destroys: BC, DE, HL
clear_screen:
        ld hl,ATTRIBUTES + ROWS * COLUMNS - 1
        ld de,ATTRIBUTES + ROWS * COLUMNS - 2
        ld bc,ATTRIBUTES + ROWS * COLUMNS - 1 - PIXELS
        ld (hl),0
        lddr                            ; colours first, so that the picture goes all at once
        ret

; In:       B, C = a cell, HL = its shape, (colour)
; Out:      C = the next column
; Destroys: AF
draw_cell:
        push de
        push hl
        call attribute_address
        ld a,(colour)
        ld (de),a
        ld a,b
        and %00011000
        or high PIXELS
        ld d,a
        rept CELL
        ld a,(hl)
        ld (de),a
        inc hl
        inc d
        endm
        pop hl
        pop de
        inc c
        ret

; Colour a box and leave its pixels.
; In:       B, C = its first cell, D = its height, E = its width, A = the colour
; Destroys: AF, B, D, HL
paint_box: proc
        local next_row, next_cell
        ld h,a
next_row:
        push de
        ld l,e
        call attribute_address
        ld a,h
next_cell:
        ld (de),a
        inc de
        dec l
        jr nz,next_cell
        pop de
        inc b
        dec d
        jr nz,next_row
        ret
        endp

; In:       B, C = a cell
; Out:      DE = its attribute
; Destroys: AF
attribute_address:
        ld a,b
        rrca
        rrca
        rrca
        ld d,a
        and %11100000
        or c
        ld e,a
        ld a,d
        and %00000011
        or high ATTRIBUTES
        ld d,a
        ret

; In:       B = pixels from the top, C = from the left
; Out:      HL = the pixel's byte, A = its bit
; Destroys: F, B
pixel_address: proc
        local move_right
        ld a,b
        rra
        rra
        rra
        and %00011000
        xor b
        and %11111000
        xor b
        or high PIXELS
        ld h,a
        ld a,c
        rlca
        rlca
        rlca
        xor b
        and %11000111
        xor b
        rlca
        rlca
        ld l,a
        ld a,c
        and CELL - 1
        ld b,a
        inc b
        ld a,1
move_right:
        rrca
        djnz move_right
        ret
        endp

colour:         db 0
