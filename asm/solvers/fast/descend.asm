; The asker for four tiles or more: the rest becomes the node, until all its splits
; are tried.

descend:
        need_reach
saved   defl node_end
        rept NODE_SIZE / 2
saved   defl saved - 2
        ld hl,(saved)
        push hl
        endm
        ld (parent),sp
        ld (node_low),de
        ld l,a
        ld h,0
        ld (low_top),hl                 ; and operand_top
        ld (slack),bc
        if OPT_RUNS
        call continue_run
        endif
        check_clock
        ld a,(rest)
        ld (node_set),a
        call split
        rept NODE_SIZE / 2
        pop hl
        ld (saved),hl
saved   defl saved + 2
        endm
        ret

        if OPT_RUNS
; Say which parts the new node may take, after its parent's operation and rank.
; A run of * and / is undone divisors first, and a reversed division ends it.
; Destroys: AF, B, HL
continue_run: proc
        local no_term
        ld a,(rank)
        ld b,a
        ld a,(operation)
        ld h,b                          ; L = factor_from, H = divisor_from
        ld l,0
        cp '/'
        jr z,no_term
        ld h,BARRED
        ld l,b
        cp '*'
        jr z,no_term
        ld l,h
        cp '/' + REVERSED
        jr z,no_term
        ld hl,0
        or a
        jr z,no_term
        ld (factor_from),hl
        ld a,b
        ld (term_from),a
        ret
no_term:
        ld (factor_from),hl
        xor a
        ld (term_from),a
        ret
        endp
        endif
