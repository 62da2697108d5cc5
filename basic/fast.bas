# The fast solver: triples list their values, and the other tiles work backward to them
# from the target. See asm/solvers/fast.md. It is built together with arithmetic.bas and console.bas.
#
# A set is a sum of bits, the largest tile lowest. Its record is:
#   n() size      e() its tiles' bits    b() the set without its last tile
#   m() bound     x() misses a twin      p() product, sum, difference, quotient
#   g() a triple's row in v(), which has c() values; all but the product are below y()
# The node at depth d is:
#   l(), h() window    u() part    w() operand    o() operation    a() operations allowed
# The rest is in open set, its triples are in r(), and what it makes as two pairs is in q().
# Setting ended unwinds the search.
# No name starts with another name and a space, since the ROM would take it for that one.

# BASIC looks for a function from the first line, so these come early.
92 REM the k-th value of the tile or pair s, or 0. With a 1, the product is idle
93 DEF FN v(s,k)=p(s,k) AND (k>1 OR p(s,1)>=p(s,2))
94 REM twins: does the k-th tile of the set s repeat the one before?
95 DEF FN r(s,k)=twins AND k>1 AND p(e(s,k),1)=p(e(s,k-(k>1)),1)

100 REM try operand: undo each operation that node d allows
110 LET o(d)=multiply: IF ones AND w(d)=1 THEN LET o(d)=add
120 IF a(d,o(d)) THEN GO SUB 200: IF low<=high AND low<=largest long THEN GO SUB 300: IF ended THEN RETURN
130 IF o(d)<subtract THEN LET o(d)=o(d)+1: GO TO 120
140 RETURN

200 REM undo: from the node's window to the rest's, low to high
205 LET o=o(d): LET b=w(d)
210 IF o=subtract THEN LET low=l(d)+b: LET high=h(d)+b: RETURN
215 IF o=add THEN LET low=l(d)-b: LET high=h(d)-b: GO TO 230
220 IF o<>reverse subtract THEN GO TO 240
225 LET low=b-h(d): LET high=b-l(d)
230 IF low<1 THEN LET low=1
235 RETURN
240 IF o<>multiply THEN GO TO 260
245 LET a=l(d)-1: GO SUB 20: LET low=result+1
250 LET a=rest+h(d)-a: GO SUB 20: LET high=low+result-1: RETURN
260 IF o<>divide THEN GO TO 280
265 LET a=l(d): GO SUB 10: LET low=result
270 LET a=h(d): GO SUB 10: LET high=result: RETURN
280 LET a=w(d): LET b=l(d): GO SUB 20: LET high=result
285 LET a=a-1: LET b=h(d): GO SUB 20: LET low=result+1: RETURN

300 REM pass the window on: to a triple, to the second part, or to the rest
310 IF splitting THEN GO TO 500
320 IF d=1 AND second part THEN GO TO 1000
400 REM ask the rest
410 LET ops=ops+1: GO SUB 1900: IF ended THEN RETURN
420 IF shape=all four THEN GO TO 1200
430 IF shape=two pairs THEN GO TO 600
440 FOR r=1 TO triples: LET maker=r(r): GO SUB 500: IF ended THEN RETURN
450 NEXT r: RETURN

500 REM look up the triple in maker
510 IF reach AND low>m(maker) THEN RETURN
520 LET row=g(maker)
530 FOR v=1 TO c(row): LET made=v(row,v): IF made>=low AND made<=high THEN GO SUB 700: IF ended THEN RETURN
540 NEXT v: RETURN

600 REM look up what the rest makes as two pairs: the small values, then the large ones
610 IF low>pairs ceiling THEN RETURN
620 IF NOT paired OR NOT forms THEN GO SUB 2400: IF ended THEN RETURN
630 LET maker=open set
640 FOR c=0 TO 1: FOR v=1 TO forms: LET made=q(v)
650 IF made>=low AND made<=high AND (made>255)=c THEN GO SUB 700: IF ended THEN RETURN
660 NEXT v: NEXT c: RETURN

700 REM found: play made forward through every node, and keep it if it is the best
710 LET result=made
720 FOR m=d TO 1 STEP -1: LET a=result: LET b=w(m): LET o=o(m): GO SUB 1800: IF NOT result THEN RETURN
730 NEXT m: IF ABS (result-target)>=gap THEN RETURN
740 LET value=result: LET gap=ABS (result-target): LET ended=NOT gap
750 LET best maker=maker: LET best made=made: LET links=d
760 FOR m=1 TO d: LET k(m,1)=o(m): LET k(m,2)=w(m): LET k(m,3)=u(m): NEXT m
770 REM the game's window
780 LET l(1)=target-gap+1: IF l(1)<1 THEN LET l(1)=1
790 LET h(1)=target+gap-1: RETURN

800 REM runs: the operations that node d allows. Sums and products take turns
810 LET as factor=1: LET as term=1: LET after divisor=0
820 IF runs AND d>1 THEN LET as factor=o(d-1)>=add: LET as term=NOT as factor: LET after divisor=o(d-1)=divide
830 LET a(d,multiply)=as factor OR after divisor: LET a(d,divide)=as factor: LET a(d,reverse divide)=as factor
840 LET a(d,add)=as term: LET a(d,reverse subtract)=as term: LET a(d,subtract)=as term: RETURN
850 REM reach: tiles that cannot exceed low are not divided or subtracted from
860 IF reach AND l(d)>=ceiling THEN LET a(d,divide)=0: LET a(d,subtract)=0
870 RETURN
900 REM runs: after a divisor, a factor is tried only if the two have no whole ratio
910 IF runs AND o(d-1)=divide THEN LET a=w(d): LET b=w(d-1): GO SUB 1700: LET a(d,multiply)=NOT result
920 RETURN
950 REM reach: could the operand, as a divisor, bring a value of the triple into the window?
960 LET useful=w(d)<=divisor limit OR (w(d)>=lowest divisor AND w(d)<=highest divisor): RETURN

1000 REM descend: take the second part off the window that a tile has left
1010 IF reach AND low>inner ceiling THEN RETURN
1020 LET d=2: LET l(2)=low: LET h(2)=high: LET u(2)=second part: GO SUB 800
1030 REM a huge divisor comes off in two parts. It can only give 30 or less
1040 IF o(1)=divide AND l(1)<=30 THEN LET a(2,divide)=1
1050 LET ceiling=open ceiling: GO SUB 850: LET inner divides=a(2,divide)
1060 FOR j=1 TO 4: LET w(2)=FN v(u(2),j): IF NOT w(2) THEN GO TO 1090
1070 GO SUB 900: GO SUB 950: LET a(2,divide)=inner divides AND (useful OR NOT runs)
1080 GO SUB 100: IF ended THEN RETURN
1090 NEXT j: LET d=1: RETURN

1200 REM split four: two pairs, and then each kind of operation with every tile
1210 IF reach AND low>open ceiling THEN RETURN
1220 GO SUB 600: IF ended THEN RETURN
1230 LET d=d+1: LET l(d)=low: LET h(d)=high: LET splitting=1
1240 LET first=multiply: LET last=multiply: GO SUB 1300: IF ended THEN RETURN
1250 LET first=divide: LET last=reverse divide: GO SUB 1300: IF ended THEN RETURN
1260 LET first=add: LET last=subtract: GO SUB 1300
1270 LET d=d-1: LET splitting=0: RETURN
1300 REM put each tile to the operations from first to last
1310 GO SUB 800: IF NOT a(d,first) THEN RETURN
1320 FOR f=multiply TO subtract: LET a(d,f)=f>=first AND f<=last: NEXT f
1330 FOR f=1 TO triples: LET maker=r(f): LET u(d)=open set-maker: LET w(d)=p(u(d),1)
1340 IF first=multiply THEN GO SUB 900
1350 GO SUB 1900: IF NOT ended THEN GO SUB 100
1360 IF NOT ended THEN NEXT f
1370 RETURN

1400 REM take off the tiles in outside: all as one part, and each of them before the others
1410 LET d=1: LET second part=0: LET u(1)=outside: LET ceiling=open ceiling
1420 IF n(outside)=3 THEN GO SUB 2600
1430 IF n(outside)<3 THEN GO SUB 1500
1440 IF ended OR n(outside)=1 THEN RETURN
1450 FOR t=1 TO n(outside): LET u(1)=e(outside,t): IF FN r(outside,t) THEN GO TO 1480
1460 LET second part=outside-u(1): LET inner ceiling=m(core+second part): LET ceiling=inner ceiling
1470 GO SUB 1500: IF ended THEN RETURN
1480 NEXT t: RETURN
1500 REM try each value of a tile or a pair on the game's window
1510 GO SUB 800: GO SUB 850
1520 FOR k=1 TO 4: LET w(1)=FN v(u(1),k): IF w(1) THEN GO SUB 100: IF ended THEN RETURN
1530 NEXT k: RETURN

1700 REM ratio: result is the larger of a and b over the smaller, or 0. A 1 divides nothing
1710 IF a<2 OR b<2 THEN LET result=0: RETURN
1720 LET o=divide
1800 REM combine: result is a and b joined by operation o, the larger first, or 0 if that is no step
1810 IF a<b THEN LET result=a: LET a=b: LET b=result
1820 IF o=add THEN LET result=a+b: RETURN
1830 IF o>add THEN LET result=a-b: RETURN
1840 IF o=multiply THEN GO TO 10
1850 GO SUB 20: IF rest THEN LET result=0
1860 RETURN

1900 REM check the clock. An answer of more tiles takes longer to publish
1910 IF limit THEN IF FN t()+350*size>deadline THEN LET status=1: LET ended=1
1920 RETURN

2000 REM list the triple in maker. A form that is left out of one tile's turn comes up in another's
2010 LET rows=rows+1: LET g(maker)=rows
2020 FOR t=1 TO 3: IF FN r(maker,t) THEN GO TO 2140
2030 GO SUB 1900: IF ended THEN RETURN
2040 LET bit=e(maker,t): LET tile=p(bit,1): LET pair=maker-bit
2050 LET result=ABS (p(pair,2)-tile): GO SUB 2200
2060 FOR c=2 TO 3: LET a=p(pair,c): LET b=tile: GO SUB 1700: GO SUB 2200: NEXT c
2070 IF p(pair,4) THEN LET result=p(pair,4)+tile: GO SUB 2200: LET result=ABS (p(pair,4)-tile): GO SUB 2200
2080 LET a=p(pair,1): LET b=tile: GO SUB 1700: GO SUB 2200
2090 LET result=ABS (p(pair,1)-tile): GO SUB 2200: LET result=p(pair,1)+tile: GO SUB 2200
2100 REM the tile times a difference and a sum, from the products of pairs
2110 LET a=p(bit+e(pair,1),1): LET b=p(bit+e(pair,2),1)
2120 LET result=a-b: GO SUB 2200: LET result=a+b: GO SUB 2200
2140 NEXT t
2150 LET tile=p(e(maker,3),1): LET result=p(b(maker),2)+tile: GO SUB 2200
2160 LET y(rows)=256*(INT (v(rows,c(rows))/256)+1)
2170 IF tile=1 THEN RETURN
2180 LET result=m(maker)
2200 REM store result: the small values as they come, and then the large ones in rising order
2210 IF NOT result THEN RETURN
2220 FOR n=c(rows) TO 1 STEP -1: IF v(rows,n)>255 AND v(rows,n)>result THEN LET v(rows,n+1)=v(rows,n): NEXT n
2230 LET v(rows,n+1)=result: LET c(rows)=c(rows)+1: RETURN

2400 REM list what the rest makes as two pairs. Split n keeps the sum and difference of its products in z()
2410 LET forms=0
2420 FOR n=1 TO 3: LET pair=e(open set,1)+e(open set,n+1): LET other=open set-pair
2425 GO SUB 1900: IF ended THEN RETURN
2430 FOR c=2 TO 3: FOR v=2 TO 3: LET a=p(pair,v): LET b=p(other,c): GO SUB 1700: GO SUB 2580: NEXT v: NEXT c
2440 IF p(pair,4) AND p(other,4) THEN LET a=p(pair,4): LET b=p(other,4): GO SUB 2560
2450 GO SUB 2520: LET pair=other: LET other=open set-pair: GO SUB 2520
2460 LET a=p(pair,1): LET b=p(other,1): GO SUB 2560: LET z(n,1)=a+b: LET z(n,2)=ABS (a-b)
2470 NEXT n
2480 REM (a+b)*(c+d) is (a*c+b*d)+(a*d+b*c), so any two splits give the products of the third
2490 FOR c=1 TO 2: FOR n=1 TO 2: FOR v=n+1 TO 3: LET a=z(n,c): LET b=z(v,c): GO SUB 2560: NEXT v: NEXT n: NEXT c
2500 RETURN
2520 REM the pair's product, with the other's sum, difference and quotient
2530 FOR c=2 TO 3: LET a=p(pair,1): LET b=p(other,c): GO SUB 1700: GO SUB 2580: NEXT c
2540 IF NOT p(other,4) THEN RETURN
2550 LET a=p(pair,1): LET b=p(other,4)
2560 REM store the difference and the sum of a and b
2570 LET result=ABS (a-b): GO SUB 2580: LET result=a+b
2580 IF result THEN LET forms=forms+1: LET q(forms)=result
2590 RETURN

2600 REM three against three. Each half has its turn, and tries terms only if it has the first tile
2610 GO SUB 800: LET a(1,reverse divide)=0
2620 IF e(outside,1)>1 THEN FOR k=add TO subtract: LET a(1,k)=0: NEXT k
2630 GO SUB 850: LET may divide=a(1,divide): IF reach AND may divide THEN GO SUB 2800
2640 REM the half's representative is listed: move each tile on to its last free twin
2650 LET set=0: LET taken=every tile+1
2660 FOR n=3 TO 1 STEP -1: LET bit=e(outside,n)
2670 IF twins AND bit+bit<taken THEN IF p(bit+bit,1)=p(bit,1) THEN LET bit=bit+bit: GO TO 2670
2680 LET set=set+bit: LET taken=bit: NEXT n: LET operands row=g(set)
2690 REM the smaller factor is the operand, so it is 44 at most
2700 FOR k=1 TO c(operands row): LET w(1)=v(operands row,k): IF w(1)>32767 THEN GO TO 2730
2710 GO SUB 950: LET a(1,multiply)=w(1)<=44: LET a(1,divide)=may divide AND useful
2720 GO SUB 100: IF ended THEN RETURN
2730 NEXT k
2740 REM a huge product can only meet the other half's, so each half subtracts its own
2750 IF m(outside)<30720 THEN RETURN
2760 LET w(1)=m(outside): LET o(1)=subtract: GO SUB 200: GO TO 400
2800 REM reach: the divisors that can serve any window within a tile of the game's
2810 LET tile=p(e(outside,1),1): LET b=l(1)-tile: IF b<=30 THEN RETURN
2820 LET a=y(g(open set)): GO SUB 20: LET divisor limit=result
2830 LET a=m(open set): GO SUB 20: LET highest divisor=result
2840 LET b=h(1)+tile: GO SUB 20: LET lowest divisor=result: RETURN

3000 REM the records: each tile in turn joins every set of the tiles before it
3010 LET bit=1: FOR t=1 TO count: LET followed=twins AND d(t)=d(t+1)
3020 LET n(bit)=1: LET e(bit,1)=bit: LET m(bit)=d(t): LET p(bit,1)=d(t): LET x(bit)=followed
3030 FOR s=1 TO bit-1: LET set=s+bit: LET b(set)=s: LET n(set)=n(s)+1
3035 FOR n=1 TO n(s): LET e(set,n)=e(s,n): NEXT n: LET e(set,n)=bit
3040 REM i() is x() but for the last tile, whose twin may yet join
3050 LET i(set)=i(s) OR (x(s) AND s+s<bit): LET x(set)=i(set) OR followed
3060 REM a 1 does more by being added
3070 IF d(t)>1 THEN LET a=m(s): LET b=d(t): GO SUB 10: LET m(set)=result: GO TO 3090
3080 LET m(set)=m(s)+1: IF b(s) THEN LET m(set)=m(s)+m(b(s))
3090 IF n(s)=1 THEN GO SUB 3200
3100 NEXT s: LET bit=bit+bit: NEXT t: LET every tile=bit-1: RETURN
3200 REM a pair's values. One that is only the smaller tile again, as in 50-25, is idle
3210 LET a=m(s): LET b=d(t): LET p(set,1)=m(set): IF b=1 THEN LET p(set,1)=a
3220 LET p(set,2)=a+b: IF a-b<>b THEN LET p(set,3)=a-b
3230 GO SUB 1700: IF result<>b THEN LET p(set,4)=result
3240 RETURN

3400 REM open each rest of open size in turn, and take off the tiles outside it
3410 FOR s=1 TO every tile: IF n(s)=open size AND NOT x(s) THEN GO SUB 3500: GO SUB 3700: IF ended THEN RETURN
3420 NEXT s: RETURN
3500 REM open the rest s: its triples, and the ceiling that it cannot exceed
3510 LET open set=s: LET outside=every tile-s: LET triples=0: LET divisor limit=largest long
3520 LET core=s: IF shape=any triple THEN LET core=e(s,1)+e(s,2)+e(s,3)
3530 LET open ceiling=m(core): IF shape=two pairs THEN GO TO 3570
3540 FOR x=3 TO n(s): FOR y=2 TO x-1: FOR z=1 TO y-1: LET set=e(s,x)+e(s,y)+e(s,z)
3550 IF g(set) THEN LET triples=triples+1: LET r(triples)=set
3560 NEXT z: NEXT y: NEXT x: IF shape=any triple THEN RETURN
3570 REM two pairs make the most from the sum of the outer tiles and that of the middle two
3580 LET a=p(e(s,1)+e(s,4),2): LET b=p(e(s,2)+e(s,3),2): GO SUB 10
3590 LET pairs ceiling=result: LET forms=0: IF shape=two pairs THEN LET open ceiling=result
3600 RETURN
3700 REM two pairs need no more tiles in the round of four, and any one more in the round of five
3710 IF shape<>two pairs THEN GO TO 1400
3720 IF size=4 THEN LET d=0: LET low=l(1): LET high=h(1): GO TO 400
3730 FOR u=1 TO n(every tile-s): LET outside=e(every tile-s,u)
3740 IF NOT FN r(every tile-s,u) THEN GO SUB 1400: IF ended THEN RETURN
3750 NEXT u: RETURN

4000 REM explain: write the steps by which the set makes made
4010 IF n(set)=1 THEN RETURN
4020 GO SUB 4100: LET final part=part: LET final operand=operand: LET final other=other: LET final operation=way
4030 LET set=set-part: LET made=other: GO SUB 4060
4040 LET set=final part: LET made=final operand: GO SUB 4060
4050 LET a=final other: LET b=final operand: LET o=final operation: GO TO 4400
4060 REM the same for a tile or a pair
4070 IF n(set)=1 THEN RETURN
4080 GO SUB 4100: LET a=other: LET b=operand: LET o=way: GO TO 4400
4100 REM find a part and its operand, which the operation way joins to the value other of the other tiles
4110 LET way=0: IF n(set)=4 THEN GO TO 4140
4120 FOR y=1 TO n(set): LET part=e(set,y): GO SUB 4200: IF way THEN RETURN
4130 NEXT y
4140 FOR y=2 TO 4: FOR z=1 TO y-1: LET part=e(set,y)+e(set,z): GO SUB 4200: IF way THEN RETURN
4150 NEXT z: NEXT y
4200 REM go back from made with each value of the part. If made is the smaller, the operand comes first
4210 FOR k=1 TO 4: LET operand=FN v(part,k): IF NOT operand THEN GO TO 4280
4220 LET way=add: IF made<operand THEN LET way=subtract
4230 LET o=subtract: GO SUB 4300: IF other THEN RETURN
4240 LET way=subtract: LET o=add: GO SUB 4300: IF other THEN RETURN
4250 LET way=multiply: IF made<operand THEN LET way=divide
4260 LET o=divide: GO SUB 4300: IF other THEN RETURN
4270 LET way=divide: LET o=multiply: GO SUB 4300: IF other THEN RETURN
4280 NEXT k: LET way=0: RETURN
4300 REM other is what operation o leads back to, or 0 unless the other tiles make that
4310 LET a=made: LET b=operand: GO SUB 1800: LET other=result: IF NOT other THEN RETURN
4320 FOR v=1 TO 4: IF p(set-part,v)=other THEN RETURN
4330 NEXT v: LET other=0: RETURN
4400 REM write the step that joins a and b by operation o
4410 GO SUB 1800: LET steps=steps+1
4420 LET s(steps,1)=a: LET s(steps,2)=j(o): LET s(steps,3)=b: LET s(steps,4)=result: RETURN

7000 REM Solve
# BASIC looks for a variable from the first that was made, so the busiest come first.
7001 LET doubled=0: LET result=0: LET halved=0: LET half=0: LET rest=0: LET a=0: LET b=0: LET d=0: LET o=0
7002 LET low=0: LET high=0: LET made=0: LET ended=0: LET splitting=0
7003 REM the operations, in the order that they are tried, and the shapes of a rest
7004 LET multiply=1: LET divide=2: LET reverse divide=3: LET add=4: LET reverse subtract=5: LET subtract=6
7005 LET any triple=1: LET two pairs=2: LET all four=3: LET largest long=16777215
7010 LET status=0: LET ops=0: LET steps=0: LET gap=1024: LET rows=0: LET lowest divisor=0: LET highest divisor=0
# An interrupt between the PEEKs gives too low a time, so it is read twice.
7020 LET deadline=FN t(): IF FN t()>deadline+100 THEN LET deadline=FN t()
7030 LET deadline=deadline+limit+200
7040 DIM l(3): DIM h(3): DIM u(3): DIM w(3): DIM o(3): DIM a(3,6): DIM r(10): DIM c(20): DIM v(20,32)
7050 DIM p(63,4): DIM e(63,6): DIM n(63): DIM m(63): DIM g(63): DIM x(63): DIM i(63): DIM b(63)
7060 DIM y(20): DIM q(60): DIM z(3,2): DIM d(7): DIM k(3,3): DIM s(5,4): DIM j(6)
7070 REM j() has each operation's operator, and k() the links of the best answer
7080 LET j(multiply)=CODE "*": LET j(divide)=CODE "/": LET j(reverse divide)=CODE "/"
7090 LET j(add)=CODE "+": LET j(reverse subtract)=CODE "-": LET j(subtract)=CODE "-"
7100 REM sort the tiles downward into d()
7110 FOR n=1 TO count: LET m=n
7120 IF m>1 THEN IF d(m-1)<t(n) THEN LET d(m)=d(m-1): LET m=m-1: GO TO 7120
7130 LET d(m)=t(n): NEXT n
7140 GO SUB 3000: GO SUB 770
7200 REM the answers of one tile, and of two
7210 FOR w=1 TO 2: FOR s=1 TO every tile: IF n(s)<>w THEN GO TO 7240
7220 FOR k=1 TO 4: LET maker=s: LET made=FN v(s,k): IF made THEN GO SUB 700: IF ended THEN GO TO 7500
7230 NEXT k: LET size=w: IF w=2 THEN GO SUB 1900: IF ended THEN GO TO 7500
7240 NEXT s: NEXT w
7250 REM of three
7260 LET size=3: FOR s=1 TO every tile: IF n(s)<>3 OR x(s) THEN GO TO 7290
7270 LET maker=s: GO SUB 2000: IF NOT ended THEN LET low=l(1): LET high=h(1): GO SUB 500
7280 IF ended THEN GO TO 7500
7290 NEXT s
7300 REM of four and of five: one or two tiles against any triple of the others, or else two pairs
7310 FOR w=4 TO 5: LET size=w: IF size>count THEN GO TO 7500
7320 LET shape=any triple: LET open size=count-size+3: GO SUB 3400: IF ended THEN GO TO 7500
7330 LET shape=two pairs: LET open size=4: GO SUB 3400: IF ended THEN GO TO 7500
7340 NEXT w: IF count=5 THEN GO TO 7500
7400 REM of six: two tiles against the other four, or else three against three
7410 LET size=6: LET shape=all four: GO SUB 3400: IF ended THEN GO TO 7500
7420 LET shape=any triple: LET open size=3: GO SUB 3400

7500 REM publish: the tiles that were looked up, then each link from the innermost out
7510 LET set=best maker: LET made=best made: GO SUB 4000: LET so far=best made
7520 FOR w=links TO 1 STEP -1: LET set=k(w,3): LET made=k(w,2): GO SUB 4000
7530 LET a=so far: LET b=k(w,2): LET o=k(w,1): GO SUB 4400: LET so far=result
7540 NEXT w: RETURN

8000 REM The switches
8010 LET reach=1: REM 1 never ask a set for more than it can make
8020 LET runs=1: REM 1 a run of + and -, or of * and /, comes off as one part
8030 LET twins=1: REM 1 equal tiles are taken in one order
8040 LET ones=1: REM 1 no * or / by 1
8050 LET paired=1: REM 1 four tiles keep their list of what two pairs make
8060 RETURN
