; The work areas lie after the code and are not part of the image. The search
; writes each byte before it reads it.

LISTS_SIZE      equ TRIPLES * TRIPLE_LIST + 400

area    defl $

reserve macro name, bytes
name    equ area
area    defl area + bytes
        endm

        reserve size, 1                 ; of the sets whose turn it is
        reserve absent, 1               ; the bits beyond the game's tiles
        reserve twins, 1                ; the tiles that equal the one before
        reserve gap, 2                  ; of the best answer so far
        reserve spare, 1                ; how many tiles are to be left over
        reserve asked_top, 1
        reserve asked_low, 2
        reserve asked_slack, 2
        reserve needed, 1
        reserve asked_part, 1
        reserve found_value, 3
        reserve best_value, 3
        reserve best_links, MAX_LINKS * LINK_SIZE
        reserve explained, 1
        reserve next_step, 2
        reserve last_bit, 2             ; the latest triple's bit and page
        reserve list_start, 2
        reserve crossed, 12             ; see list_paired
        reserve lists, LISTS_SIZE

BOUNDS          equ (area + 255) / 256
DETAILS         equ BOUNDS + 1
COMMON_TILES    equ DETAILS + 1
SMALL_VALUES    equ COMMON_TILES + 1
solver_end      equ (SMALL_VALUES + (TRIPLES + 7) / 8) * 256
