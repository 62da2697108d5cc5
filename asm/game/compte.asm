; Le compte est bon: the game on compte.tap. See asm/game/README.md.
;
; The solver is a block of its own, which the game knows only by its parameter block.

        include "../solvers/common/default.asm"
        include "../solvers/common/block_layout.asm"
        include "system.asm"

        default SOLVER, 32768
        default SOLVER_IS_COMPLETE, 0   ; 1 if a search that finishes has the best possible answer

; The stack is uncontended, and below 0xC000, which a +2A or +3 pages during its interrupt.
GAME            equ 0xB000
STACK_BOTTOM    equ GAME - 512

        org GAME

; Play until the player leaves. BASIC can call it again.
; Out:      BC = 0; BASIC's font, border and stack as they were
start:  ld (basic_stack),sp
        ld sp,GAME
        ld hl,(CHARS)
        ld (basic_font),hl
        call start_keys
        call make_font
        call start_random
        xor a
        out (ULA),a
        ld a,(language)
        cp NO_LANGUAGE
        call z,ask_language
        call menu

        ld hl,(basic_font)
        ld (CHARS),hl
        call ROM_CLS
        ld a,(BORDCR)
        rrca
        rrca
        rrca
        and INK_BITS
        out (ULA),a
        call say_goodbye
        ld sp,(basic_stack)
        ld bc,0
        ret

say_goodbye: proc
        local next_character
        ld a,UPPER_SCREEN
        call ROM_CHAN_OPEN
        ld de,start
        ld hl,goodbye_words
        call phrase_line
        ld a,ENTER
        call add_character
        ld hl,line
next_character:
        ld a,(hl)
        or a
        ret z
        rst ROM_PRINT
        inc hl
        jr next_character
        endp

basic_stack:    dw 0
basic_font:     dw 0

        include "display/all.asm"
        include "words.asm"
        include "keys.asm"
        include "sound.asm"
        include "random.asm"
        include "menu.asm"
        include "board.asm"
        include "steps.asm"
        include "search.asm"
        include "answer.asm"
        include "solve.asm"
        include "play/deal.asm"
        include "play/calculate.asm"
        include "play/hand.asm"
        include "play/entry.asm"
        include "play/clock.asm"
        include "play/round.asm"
        include "play/show_hand.asm"
        include "play/result.asm"
        include "play/score.asm"
        include "play/level.asm"
        include "play/match.asm"

; Tables that are made at the start, and so need no time on the tape.
RANDOM_PAGE     equ ($ + 255) / 256
font            equ (RANDOM_PAGE + 1) * 256

        end start
