; The beeper. Interrupts stay on, so the clock and the keyboard lose nothing to a sound.

; A note is its half waves, an even number, and the passes of the delay loop in each. A pass takes
; 26 T, so 3,500,000 / 26 / 4 = 33,654; the rest of a half wave is worth three passes.
note macro hertz, milliseconds
        dw hertz / 10 * milliseconds / 100 * 2
        dw 33654 / (hertz / 2) - 3
        endm

TUNE_END        equ 0

speaker:        db SPEAKER              ; or 0, for silence that takes just as long

; In:       HL = notes, then TUNE_END
; Destroys: AF, BC, DE, HL
play_tune: proc
        local half_wave, delay
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld a,d
        or e
        ret z
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        push hl
        ld h,0                          ; the speaker's state, with a black border
half_wave:
        ld a,(speaker)
        xor h
        ld h,a
        out (ULA),a
        push bc
delay:  dec bc
        ld a,b
        or c
        jr nz,delay
        pop bc
        dec de
        ld a,d
        or e
        jr nz,half_wave
        pop hl
        jr play_tune
        endp

click_tune:     note 2093, 3
                dw TUNE_END
deal_tune:      note 784, 15
                note 1047, 15
                dw TUNE_END
step_tune:      note 1047, 20
                note 1568, 20
                dw TUNE_END
refusal_tune:   note 131, 60
                dw TUNE_END
tick_tune:      note 1319, 8
                dw TUNE_END
tock_tune:      note 988, 8
                dw TUNE_END
hurry_tune:     note 1760, 40
                dw TUNE_END
time_up_tune:   note 523, 120
                note 392, 120
                note 262, 300
                dw TUNE_END
near_tune:      note 659, 80
                note 880, 160
                dw TUNE_END
exact_tune:     note 523, 80
                note 659, 80
                note 784, 80
                note 1047, 140
                note 784, 80
                note 1047, 240
                dw TUNE_END
