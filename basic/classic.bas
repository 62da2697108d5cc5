# The classic solver: combine pairs of numbers, depth first. See asm/solvers/classic.md.
# It is built together with arithmetic.bas and console.bas.
#
# BASIC has no recursion, so each level keeps its state in arrays, at n = the numbers in hand:
#   h()         the hand               i(), j()   the pair's slots
#   f(), g()    what those slots held  k()        the operation's place in the order
#   a(), b(), r()                      with k(), the trail: each level's step
# The ROM looks for a line, or a variable, from the first one on: so the busiest come first.

100 REM search: every pair of the n numbers in hand
110 LET i(n)=1
120 LET j(n)=i(n)+1
130 LET a=h(i(n)): LET b=h(j(n)): IF n>2 THEN LET f(n)=a: LET g(n)=b: LET h(j(n))=h(n)
140 IF a<b THEN LET k=a: LET a=b: LET b=k
150 LET k=0

200 REM operate: q() holds the line of each operation in order, then 700
210 IF limit THEN IF FN t()>deadline THEN LET status=1: RETURN
220 LET k=k+1: GO TO q(k)

300 REM add
310 LET ops=ops+1: LET result=a+b: GO TO 600

350 REM subtract
360 IF a+b<target THEN IF cut=1 OR (cut=0 AND n=2) THEN GO TO 210
370 LET ops=ops+1: LET result=a-b: IF result THEN GO TO 600
380 GO TO 210

400 REM multiply
410 IF b=1 THEN IF ones THEN GO TO 210
420 LET ops=ops+1: IF arithmetic OR NOT multiply THEN GO SUB 10: GO TO 600
430 LET result=0: FOR m=1 TO b: LET result=result+a: IF result>cap THEN GO TO 210
440 NEXT m: GO TO 600

500 REM divide
505 IF a+b<target THEN IF cut=1 OR (cut=0 AND n=2) THEN GO TO 210
510 IF b=1 THEN IF ones THEN GO TO 210
520 IF parity<2 THEN LET odd=a-2*INT (a/2): IF odd<>b-2*INT (b/2) THEN IF odd OR parity=1 THEN GO TO 210
530 LET ops=ops+1: IF arithmetic OR NOT divide THEN GO SUB 20: GO TO 570
540 LET result=0: LET rest=a
550 IF limit THEN IF FN t()>deadline THEN GO TO 210
560 IF rest>=b THEN LET rest=rest-b: LET result=result+1: GO TO 550
570 IF rest THEN GO TO 210

600 REM keep: the result, unless a rule drops it, and go one level down
610 IF result>cap THEN GO TO 210
620 IF same THEN IF result=a OR result=b THEN GO TO 210
630 IF n=2 THEN IF ABS (result-target)>=best gap THEN GO TO 210
640 LET a(n)=a: LET b(n)=b: LET k(n)=k: LET r(n)=result
650 IF ABS (result-target)<best gap THEN GO SUB 800: IF NOT best gap THEN RETURN
660 IF n=2 THEN GO TO 210
670 LET h(i(n))=result: LET n=n-1: GO TO 110

700 REM the next pair, or else one level up
705 IF n=2 THEN GO TO 740
710 LET h(i(n))=f(n): LET h(j(n))=g(n)
720 IF j(n)<n THEN LET j(n)=j(n)+1: GO TO 130
730 IF i(n)<n-1 THEN LET i(n)=i(n)+1: GO TO 120
740 IF n<count THEN LET n=n+1: LET a=a(n): LET b=b(n): LET k=k(n): GO TO 210
750 RETURN

800 REM consider: keep a closer result, with its trail in e()
810 LET value=result: LET best gap=ABS (result-target): LET best level=n
820 FOR m=n TO count: LET e(m,1)=a(m): LET e(m,2)=CODE q$(k(m)): LET e(m,3)=b(m): LET e(m,4)=r(m): NEXT m
830 RETURN

7000 REM Solve
7010 LET status=0: LET ops=0: LET value=0: LET steps=0: LET best gap=9999
# An interrupt between the PEEKs gives too low a time, so it is read twice.
# The last 100 frames are kept for the operation under way and for publishing.
7030 LET deadline=FN t(): IF FN t()>deadline+100 THEN LET deadline=FN t()
7040 LET deadline=deadline+limit-100
7050 DIM e(6,4): DIM s(5,4): LET q$="*+/-*+-/+-*/"(4*order+1 TO 4*order+4): LET q(5)=700
7060 FOR k=1 TO 4: LET q(k)=(300 AND q$(k)="+")+(350 AND q$(k)="-")+(400 AND q$(k)="*")+(500 AND q$(k)="/"): NEXT k
7100 REM take the tiles in hand, each into its sorted place
7110 FOR n=1 TO count: LET m=n
7120 IF m>1 THEN IF (sort=0 AND h(m-1)>t(n)) OR (sort=1 AND h(m-1)<t(n)) THEN LET h(m)=h(m-1): LET m=m-1: GO TO 7120
7130 LET h(m)=t(n): NEXT n
7200 REM a tile alone is an answer of no steps
7210 LET n=count+1: FOR c=1 TO count: LET result=h(c): IF ABS (result-target)<best gap THEN GO SUB 800
7220 NEXT c
7230 IF best gap THEN LET n=count: GO SUB 100

7500 REM publish: going backward, a step stays only if its result is wanted, in w()
7510 DIM w(6): LET w(1)=value
7520 FOR n=best level TO count: FOR m=1 TO steps+1
7530 IF w(m)=e(n,4) THEN LET steps=steps+1: LET w(m)=e(n,1): LET w(steps+1)=e(n,3): LET k(steps)=n: GO TO 7550
7540 NEXT m
7550 NEXT n
7560 FOR n=1 TO steps: FOR m=1 TO 4: LET s(n,m)=e(k(steps+1-n),m): NEXT m: NEXT n
7570 RETURN

8000 REM The busiest variables, then the switches
8002 LET n=0: LET a=0: LET b=0: LET k=0: LET result=0: LET half=0: LET halved=0: LET doubled=0
8004 LET ops=0: LET limit=0: LET target=0: LET best gap=0
8006 DIM q(5): DIM h(6): DIM i(6): DIM j(6): DIM k(6): DIM a(6): DIM b(6): DIM r(6): DIM f(6): DIM g(6)
8010 LET ones=1: REM 1 no * or / by 1
8020 LET same=1: REM 1 drop a result equal to an operand
8030 LET cap=4000: REM drop a result above it
8040 LET parity=0: REM 0 safe, 1 mixed, 2 off
8050 LET cut=0: REM 0 last, 1 all, 2 off
8060 LET order=0: REM 0 *+/-, 1 *+-/, 2 +-*/
8070 LET sort=0: REM 0 up, 1 down, 2 none
8080 LET multiply=0: REM 0 Russian, 1 repeated
8090 LET divide=0: REM 0 binary, 1 repeated
8100 RETURN
