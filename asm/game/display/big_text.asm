; Draws the line in the big font. Here B and C are pixels from the top and from the left.

; Draw the line in the middle of a sign. It may hold only big_characters.
; In:       B, C = the sign's first cell, IX = its style
; Destroys: AF, DE, HL
draw_big_line: proc
        local widen, next_glyph, done, centre, scaled, add_again
        push bc
        ld a,b
        ld d,(ix + STYLE_HEIGHT)
        ld e,GLYPH_HEIGHT
        call centre
        push af
        ld a,(line_width)
        ld b,a
        ld a,GLYPH_WIDTH - GLYPH_PITCH
widen:  add a,GLYPH_PITCH
        djnz widen
        ld e,a
        ld a,c
        ld d,(ix + STYLE_WIDTH)
        call centre
        pop bc
        ld c,a
        ld hl,line
next_glyph:
        ld a,(hl)
        or a
        jr z,done
        push hl
        push bc
        call draw_glyph
        ld e,GLYPH_PITCH
        call scaled
        pop bc
        add a,c
        ld c,a
        pop hl
        inc hl
        jr next_glyph
done:   pop bc
        ret

; A = the pixel at which E pixels, once scaled, are centred in the D cells from cell A.
centre: add a,a
        add a,d
        add a,a
        add a,a
        ld d,a
        call scaled
        inc a
        srl a
        neg
        add a,d
        ret

; A = E times the scale.
scaled: ld b,(ix + STYLE_SCALE)
        xor a
add_again:
        add a,e
        djnz add_again
        ret
        endp

; In:       A = a character, B, C = its top left pixel, IX = a style
; Destroys: AF, B, DE, HL
draw_glyph: proc
        local next_row, again
        push bc
        call glyph_address
        pop bc
        ld d,GLYPH_HEIGHT
next_row:
        ld e,(ix + STYLE_SCALE)
again:  call draw_glyph_row
        inc b
        dec e
        jr nz,again
        push de
        ld de,BANK_ROW
        add hl,de
        pop de
        dec d
        jr nz,next_row
        ret
        endp

; In:       HL = a glyph's row, B, C = its first pixel, IX = a style
; Destroys: AF
draw_glyph_row: proc
        local next_bit, again, move_on, same_byte
        push bc
        push de
        push hl
        ld d,(hl)
        inc hl
        ld a,(hl)
        ld e,0
        rra                             ; the nine bits, to the top of DE
        rr d
        rr e
        call pixel_address
        ld c,a
next_bit:
        ld b,(ix + STYLE_SCALE)
again:  bit 7,d
        jr z,move_on
        ld a,(hl)
        or c
        ld (hl),a
move_on:
        rrc c
        jr nc,same_byte
        inc l
same_byte:
        djnz again
        sla e
        rl d
        ld a,d
        or e
        jr nz,next_bit
        pop hl
        pop de
        pop bc
        ret
        endp

; In:       A = one of big_characters
; Out:      HL = the first row of its glyph
; Destroys: F, BC, DE
glyph_address: proc
        local next_bank, next_glyph
        ld de,big_characters
        ld hl,big_glyphs
next_bank:
        ld b,BANK_GLYPHS
next_glyph:
        ex de,hl
        cp (hl)
        ex de,hl
        ret z
        inc de
        inc hl
        inc hl
        djnz next_glyph
        ld bc,BANK_ROW * (GLYPH_HEIGHT - 1)
        add hl,bc
        jr next_bank
        endp
