; Random numbers, by RC4's way of shuffling a page of bytes.
;
; A Spectrum starts the same every time, so chance has to come from the player. Each wait for a
; key stirs in the keyboard's port, and so the very moment at which any key goes down or up.

; Destroys: AF, B, DE, HL
start_random: proc
        local fill, shuffle
        ld hl,RANDOM_PAGE * 256
fill:   ld (hl),l
        inc l
        jr nz,fill
        ld b,l
shuffle:
        ld a,(FRAMES)
        call mix_random
        ld a,(FRAMES + 1)
        call mix_random
        djnz shuffle
        ret
        endp

; Destroys: AF, DE, HL
stir_random:
        xor a
        in a,(ULA)
        ; and on into mix_random

; In:       A = a byte to stir in
; Out:      A = a random byte
; Destroys: F, DE, HL
mix_random:
        ld de,(random_places)           ; E steps through the page, and D leaps about it
        inc e
        ld h,RANDOM_PAGE
        ld l,e
        add a,d
        add a,(hl)
        ld d,a
        ld (random_places),de
        ld a,(hl)
        ld l,d
        ld d,(hl)
        ld (hl),a
        ld l,e
        ld (hl),d
        add a,d
        ld l,a
        ld a,(hl)
        ret

; In:       C = a count, 1 to 128
; Out:      A = a number below it, each as likely as the others
; Destroys: F, B, DE, HL
random_below: proc
        local widen, again
        xor a
widen:  scf
        rla
        cp c
        jr c,widen
        ld b,a
again:  xor a
        call mix_random
        and b
        cp c
        jr nc,again                     ; a remainder would favour the low numbers
        ret
        endp

random_places:  dw 0
