; All that the game says. A phrase, named _words, is a string in English and then one in French.
; A _text is one string, for both.

ENGLISH         equ 0
FRENCH          equ 1
NO_LANGUAGE     equ 2

language:       db NO_LANGUAGE

; Make the line a phrase, or add one to it.
; In:       HL = the phrase; DE stands in for its first #, and BC for its second
; Destroys: AF, DE, HL
phrase_line:
        call new_line
add_phrase: proc
        local skip_english
        ld a,(language)
        cp FRENCH
        jp nz,add_string
skip_english:
        ld a,(hl)
        inc hl
        or a
        jr nz,skip_english
        jp add_string
        endp

languages_text:  db YELLOW, "F ", WHITE, "Fran", C_CEDILLA, "ais      "
                db YELLOW, "E ", WHITE, "English", 0
goodbye_words:  db "Play again: RANDOMIZE USR #", 0
                db "Rejouer : RANDOMIZE USR #", 0

; The menu
subtitle_words: db "The numbers game", 0
                db "Le jeu des chiffres", 0
play_words:     db YELLOW, "1  ", WHITE, "Play", 0
                db YELLOW, "1  ", WHITE, "Jouer", 0
solve_words:    db YELLOW, "2  ", WHITE, "Solve any game", 0
                db YELLOW, "2  ", WHITE, "R", E_ACUTE, "soudre un tirage", 0
large_words:    db YELLOW, "3  ", CYAN, "Large tiles  ", GREEN, 0
                db YELLOW, "3  ", CYAN, "Gros nombres ", GREEN, 0
any_words:      db "random", 0
                db "au hasard", 0
clock_words:    db YELLOW, "4  ", CYAN, "Clock        ", GREEN, "# s", 0
                db YELLOW, "4  ", CYAN, "Chrono       ", GREEN, "# s", 0
sound_words:    db YELLOW, "5  ", CYAN, "Sound        ", GREEN, 0
                db YELLOW, "5  ", CYAN, "Son          ", GREEN, 0
on_words:       db "on", 0
                db "oui", 0
off_words:      db "off", 0
                db "non", 0
language_words: db YELLOW, "6  ", CYAN, "Language     ", GREEN, "English", 0
                db YELLOW, "6  ", CYAN, "Langue       ", GREEN, "Fran", C_CEDILLA, "ais", 0
level_words:    db YELLOW, "7  ", CYAN, "Level        ", GREEN, 0
                db YELLOW, "7  ", CYAN, "Niveau       ", GREEN, 0
beginner_words: db "beginner", 0
                db "d", E_ACUTE, "butant", 0
easy_words:     db "easy", 0
                db "facile", 0
medium_words:   db "medium", 0
                db "moyen", 0
hard_words:     db "hard", 0
                db "difficile", 0
expert_words:   db "expert", 0
                db "expert", 0
rounds_words:   db YELLOW, "8  ", CYAN, "Rounds       ", GREEN, 0
                db YELLOW, "8  ", CYAN, "Manches      ", GREEN, 0
endless_words:  db "endless", 0
                db "sans fin", 0
leave_words:    db YELLOW, "0  ", WHITE, "Leave for BASIC", 0
                db YELLOW, "0  ", WHITE, "Retour au BASIC", 0
scoring_words:  db "Exact: ", YELLOW, "10", WHITE, " points", 0
                db "Le bon compte : ", YELLOW, "10", WHITE, " points", 0
near_words:     db "Within 5: ", YELLOW, "7", WHITE, "   Within 10: ", YELLOW, "5", 0
                db A_GRAVE, " 5 pr", E_GRAVE, "s : ", YELLOW, "7", WHITE, "   "
                db A_GRAVE, " 10 pr", E_GRAVE, "s : ", YELLOW, "5", 0

; A round
round_words:    db "Round #", 0
                db "Manche #", 0
of_rounds_text: db SLASH, "#", 0
score_words:    db "You ", YELLOW, "#", WHITE, "  ZX ", YELLOW, "# ", 0
                db "Vous ", YELLOW, "#", WHITE, "  ZX ", YELLOW, "# ", 0
you_words:      db "You", 0
                db "Vous", 0
best_words:     db "Best", 0
                db "Record", 0
seconds_words:  db "Seconds", 0
                db "Chrono", 0
operator_keys_text:
                db YELLOW, "K", WHITE, " +  ", YELLOW, "J", WHITE, " -  "
                db YELLOW, "B", WHITE, " *  ", YELLOW, "V", WHITE, " /  "
                db YELLOW, "ENTER", WHITE, " =", 0
round_keys_words:
                db YELLOW, "Z", WHITE, " Undo   ", YELLOW, "F", WHITE, " Finish", 0
                db YELLOW, "Z", WHITE, " Annuler   ", YELLOW, "F", WHITE, " Finir", 0
how_words:      db "Type a step, such as #+#", 0
                db "Tapez un calcul, comme #+#", 0
absent_words:   db "You do not have that number", 0
                db "Vous n'avez pas ce nombre", 0
number_words:   db "Type a number first", 0
                db "Tapez d'abord un nombre", 0
operator_words: db "Now type + - * or /", 0
                db "Tapez ensuite + - * ou /", 0
negative_words: db "A result must be above zero", 0
                db "Il faut un r", E_ACUTE, "sultat positif", 0
inexact_words:  db "That does not divide exactly", 0
                db "La division ne tombe pas juste", 0
no_undo_words:  db "There is nothing to undo", 0
                db "Il n'y a rien ", A_GRAVE, " annuler", 0

; The answers
spectrum_words: db "Spectrum", 0
                db "Spectrum", 0
zx_words:       db "ZX", 0
                db "ZX", 0
points_text:    db " +#", 0
limit_words:    db "Limited to # tiles", 0
                db "Limit", E_ACUTE, " ", A_GRAVE, " # plaques", 0
thinking_words: db "The Spectrum is thinking", ELLIPSIS, 0
                db "Le Spectrum cherche", ELLIPSIS, 0
exact_words:    db "Spot on: le compte est bon!", 0
                db "Le compte est bon !", 0
away_words:     db "# is # away", 0
                db "#, ", A_GRAVE, " # du compte", 0
found_words:    db "Found in ", 0
                db "Trouv", E_ACUTE, " en ", 0
optimal_words:  db "Best possible, in ", 0
                db "Meilleur possible, en ", 0
unproved_words: db "Best it found, in ", 0
                db "Meilleur trouv", E_ACUTE, ", en ", 0
nothing_words:  db "Nothing found in ", 0
                db "Rien trouv", E_ACUTE, " en ", 0
no_answer_words: db "No answer", 0
                db "Pas de r", E_ACUTE, "ponse", 0
whole_words:    db "#.", 0
                db "#,", 0
fraction_text:  db "## s", 0
next_keys_words:
                db YELLOW, "SPACE", WHITE, " Next   ", YELLOW, "M", WHITE, " Menu", 0
                db YELLOW, "SPACE", WHITE, " Suite   ", YELLOW, "M", WHITE, " Menu", 0

; The end of a match
last_keys_words:
                db YELLOW, "SPACE", WHITE, " Final score   ", YELLOW, "M", WHITE, " Menu", 0
                db YELLOW, "SPACE", WHITE, " Score final   ", YELLOW, "M", WHITE, " Menu", 0
match_over_words:
                db "Final score, level: ", YELLOW, 0
                db "Score final, niveau ", YELLOW, 0
won_words:      db "You win the match!", 0
                db "Vous gagnez la partie !", 0
lost_words:     db "The Spectrum wins the match", 0
                db "Le Spectrum gagne la partie", 0
drawn_words:    db "The match is a draw", 0
                db "Match nul", 0
match_keys_words:
                db YELLOW, "SPACE", WHITE, " New match   ", YELLOW, "M", WHITE, " Menu", 0
                db YELLOW, "SPACE", WHITE, " Rejouer   ", YELLOW, "M", WHITE, " Menu", 0

; Solving
solving_words:  db "Solve any game", 0
                db "R", E_ACUTE, "soudre un tirage", 0
tile_words:     db "Tile #, from 1 to 100", 0
                db "Plaque #, de 1 ", A_GRAVE, " 100", 0
no_more_words:  db "No more tiles? Just ENTER", 0
                db "Plus de plaques ? Tapez ENTER", 0
target_words:   db "The target, from 1 to 1000", 0
                db "Le compte, de 1 ", A_GRAVE, " 1000", 0
solve_keys_words:
                db YELLOW, "ENTER", WHITE, " Next  ", YELLOW, "Z", WHITE, " Back  "
                db YELLOW, "M", WHITE, " Menu", 0
                db YELLOW, "ENTER", WHITE, " Suite  ", YELLOW, "Z", WHITE, " Retour  "
                db YELLOW, "M", WHITE, " Menu", 0
