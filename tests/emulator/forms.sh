#!/usr/bin/env bash
# Prints the instruction forms that instructions.cu runs, which names the registers used here.
# The first operand, in capitals, is the result. Forms that may be fused or estimated, and NaNs
# whose bits PTX leaves open, are compared as instructions.cu says.
set -euo pipefail

# forms COMPARISON OPERANDS MNEMONIC...
forms() {
    local mnemonic
    for mnemonic in "${@:3}"; do
        printf 'FORM(%s, %s, "%s %s")\n' "$1" "${2:0:1}" "$mnemonic" "$2"
    done
}
exact() { forms EXACT "$@"; }
# sequence RESULT STATEMENTS
sequence() { printf 'FORM(EXACT, %s, "%s")\n' "$1" "$2"; }

integers() { # BITS RESULT PREFIX
    local n=$1 d=$2 a=${3}a b=${3}b c=${3}c
    exact "$d,$a,$b" {add,sub,min,max,mul.lo,mul.hi}.{s,u}"$n" {and,or,xor}.b"$n"
    exact "$d,$a,${3}n" {div,rem}.{s,u}"$n"
    exact "$d,$a,$b,$c" {mad.lo,mad.hi,sad}.{s,u}"$n"
    exact "$d,$a" {neg,abs}.s"$n" {not,cnot}.b"$n"
    exact "$d,$a,na" shl.b"$n" shr.{b,s,u}"$n"
    exact "$d,$a,ra" shl.b"$n" shr.{s,u}"$n"
    exact "$d,$a,$b,pa" selp.{b,s,u}"$n"
    exact "$d,$a,$b,rc" slct.b"$n".s32
    exact "$d,$a,$b,fc" slct{,.ftz}.b"$n".f32
    exact "P,$a,$b" setp.{eq,ne,lt,le,gt,ge}.{s,u}"$n" setp.{lo,ls,hi,hs}.u"$n" setp.{eq,ne}.b"$n"
    exact "R,$a,$b" set.{lt,eq}.u32.s"$n"
    ((n > 16)) || return 0
    exact "R,$a" {popc,clz}.b"$n" bfind{,.shiftamt}.{s,u}"$n"
    exact "$d,$a" brev.b"$n"
    exact "$d,$a,na,nb" bfe.{s,u}"$n"
    exact "$d,$a,$b,na,nb" bfi.b"$n"
    sequence "$d" "add.cc.u$n $d,$a,$b; addc.cc.u$n $d,$d,$c; addc.u$n $d,$d,$a"
    sequence "$d" "sub.cc.u$n $d,$a,$b; subc.cc.u$n $d,$d,$c; subc.u$n $d,$d,$a"
    sequence "$d" "mad.lo.cc.u$n $d,$a,$b,$c; madc.hi.cc.u$n $d,$a,$b,$d; madc.lo.u$n $d,$a,$c,$d"
}
integers 16 H h
integers 32 R r
integers 64 L l

exact R,ha,hb mul.wide.{s,u}16
exact L,ra,rb mul.wide.{s,u}32
exact R,ha,hb,rc mad.wide.{s,u}16
exact L,ra,rb,lc mad.wide.{s,u}32
exact R,ra,rb {add,sub}.sat.s32 mul24.{lo,hi}.{s,u}32
exact R,ra,rb,rc mad24.{lo,hi}.{s,u}32 mad{,24}.hi.sat.s32 {dp4a,dp2a.lo,dp2a.hi}.{s,u}32.{s,u}32 \
    prmt.b32{,.f4e,.b4e,.rc8,.ecl,.ecr,.rc16}
exact R,ra,rb,na shf.{l,r}.{clamp,wrap}.b32
exact R,ra,na szext.{clamp,wrap}.{s,u}32
exact R,na,nb bmsk.{clamp,wrap}.b32
exact R,ra,rb,rc,0x96 lop3.b32
exact R,ra,rb,rc,0x1b lop3.b32
for offset in 0 1 3 -1 -4; do exact "R,ra,lane,$offset" fns.b32; done
exact P,pa,pb {and,or,xor}.pred
exact P,pa not.pred
exact 'P,ra,rb,!pa' setp.lt.{and,or,xor}.s32
sequence P 'setp.lt.or.s32 Q|P,ra,rb,pa'
sequence R 'mov.b32 R,ra; @!pa add.s32 R,R,rb'
exact 'R,{ha,hb}' mov.b32
exact 'L,{ra,rb}' mov.b64
exact 'L,{ha,hb,hc,hn}' mov.b64
sequence R 'mov.b64 {_,R},la'
sequence H 'mov.b32 {_,H},ra'

comparisons=(eq ne lt le gt ge equ neu ltu leu gtu geu num nan)
tests=(finite infinite number notanumber normal subnormal)
exact F,fa,fb {add,sub,mul}{,.rn,.rz,.rm,.rp}{,.ftz}{,.sat}.f32 div.r{n,z,m,p}{,.ftz}.f32 \
    {min,max}{,.ftz}{,.NaN}.f32 copysign.f32
exact F,fa,fb,fc fma.r{n,z,m,p}{,.ftz}{,.sat}.f32 mad.rn.f32
exact F,fa {rcp,sqrt}.r{n,z,m,p}{,.ftz}.f32
forms ANY_NAN F,fa {neg,abs}{,.ftz}.f32
forms ANY_NAN D,da,db {add,sub,mul}{,.rn,.rz,.rm,.rp}.f64 div.r{n,z,m,p}.f64 {min,max,copysign}.f64
forms ANY_NAN D,da,db,dc fma.r{n,z,m,p}.f64
forms ANY_NAN D,da {rcp,sqrt}.r{n,z,m,p}.f64 {neg,abs}.f64
forms NEAR F,fa {ex2,lg2,rcp,sqrt,rsqrt}.approx{,.ftz}.f32
forms NEAR F,fa,fb div.{approx,full}.f32
forms NEAR F,fs {sin,cos}.approx.f32
for comparison in "${comparisons[@]}"; do
    exact P,fa,fb setp."$comparison"{,.ftz}.f32
    exact P,da,db setp."$comparison".f64
    exact P,xa,xb setp."$comparison".f16
done
for test in "${tests[@]}"; do
    exact P,fa testp."$test".f32
    exact P,da testp."$test".f64
done

exact X,xa,xb {add,sub,mul}{,.ftz}{,.sat}.f16 {min,max}{,.ftz}{,.NaN}.f16
exact X,xa,xb,xc fma.rn{,.ftz}{,.sat,.relu}.f16
forms ANY_NAN X,xa {neg,abs}.f16
exact R,ya,yb {add,sub,mul,min,max}.f16x2 set.{lt,neu}.{f16x2,u32}.f16x2
exact R,ya,yb,yc fma.rn.f16x2
sequence P 'setp.lt.f16x2 Q|P,ya,yb'
exact B,ba,bb {min,max}{,.NaN}.bf16
exact B,ba,bb,bc fma.rn{,.relu}.bf16
exact R,za,zb,zc fma.rn.bf16x2

declare -A result=([8]=H [16]=H [32]=R [64]=L) input=([8]=ha [16]=ha [32]=ra [64]=la)
for n in 8 16 32 64; do
    for m in 8 16 32 64; do
        exact "${result[$n]},${input[$m]}" cvt.{s,u}"$n".{s,u}"$m"
        # .sat is allowed only where some value would not fit.
        exact "${result[$n]},${input[$m]}" cvt.sat.u"$n".s"$m"
        ((n > m)) || exact "${result[$n]},${input[$m]}" cvt.sat.s"$n".u"$m"
        ((n >= m)) || exact "${result[$n]},${input[$m]}" cvt.sat.s"$n".s"$m" cvt.sat.u"$n".u"$m"
    done
    exact "${result[$n]},fa" cvt.r{n,z,m,p}i.{s,u}"$n".f32 cvt.r{m,p}i.ftz.s"$n".f32
    exact "${result[$n]},da" cvt.r{n,z,m,p}i.{s,u}"$n".f64
    exact "${result[$n]},xa" cvt.r{n,z,m,p}i.{s,u}"$n".f16
    exact "F,${input[$n]}" cvt.r{n,z,m,p}.f32.{s,u}"$n"
    exact "D,${input[$n]}" cvt.r{n,z,m,p}.f64.{s,u}"$n"
    exact "X,${input[$n]}" cvt.r{n,z,m,p}.f16.{s,u}"$n"
done
exact L,la cvt.{s,u}64.{s,u}{8,16,32}
exact F,fa cvt.r{n,z,m,p}i{,.ftz}.f32.f32 cvt{,.ftz}.sat.f32.f32
forms ANY_NAN F,da cvt.r{n,z,m,p}{,.ftz}.f32.f64
forms ANY_NAN D,da cvt.r{n,z,m,p}i.f64.f64 cvt.sat.f64.f64
forms ANY_NAN D,fa cvt{,.ftz}.f64.f32
exact X,fa cvt.r{n,z,m,p}.f16.f32 cvt.rn.{sat,relu}.f16.f32
forms ANY_NAN X,da cvt.r{n,z,m,p}.f16.f64
exact X,xa cvt.r{n,z,m,p}i.f16.f16
forms ANY_NAN F,xa cvt.f32.f16
forms ANY_NAN D,xa cvt.f64.f16
exact B,fa cvt.r{n,z}{,.relu}.bf16.f32
forms ANY_NAN F,ba cvt.f32.bf16
exact R,fa,fb cvt.r{n,z}.{f16x2,bf16x2}.f32
forms ANY_NAN F,fa cvt.rna.tf32.f32

for control in 31 0 0x101f 0x1800 0x181f; do
    exact "R,ra,lane,$control,-1" shfl.sync.{up,down,bfly,idx}.b32
    for mode in up down; do sequence P "shfl.sync.$mode.b32 R|P,ra,na,$control,-1"; done
done
for mask in -1 tile; do
    exact "P,pa,$mask" vote.sync.{all,any,uni}.pred
    exact "P,!pb,$mask" vote.sync.{all,any,uni}.pred
    exact "R,pa,$mask" vote.sync.ballot.b32
    exact "R,na,$mask" match.any.sync.b32
    exact "R,la,$mask" match.any.sync.b64
    exact "R,tile,$mask" match.all.sync.b32
    exact "R,ra,$mask" redux.sync.{add,min,max}.{s,u}32 redux.sync.{and,or,xor}.b32
done
exact R,0,pa bar.red.popc.u32
exact P,0,pb bar.red.{and,or}.pred
for register in laneid lanemask_{eq,lt,le,gt,ge}; do exact "R,%%$register" mov.u32; done

# atomics COMPARISON RESULT BITS OLD OPERANDS OPERATION...: what each leaves in memory.
atomics() {
    local space operation
    for space in global shared; do
        for operation in "${@:6}"; do
            printf 'FORM(%s, %s, "st.%s.b%s [%s],%s; atom.%s.%s %s,[%s],%s; ld.%s.b%s %s,[%s]")\n' \
                "$1" "$2" "$space" "$3" "${space}_cell" "$4" "$space" "$operation" "$2" \
                "${space}_cell" "$5" "$space" "$3" "$2" "${space}_cell"
        done
    done
}
atomics EXACT R 32 ra rb {add,min,max}.{s,u}32 {inc,dec}.u32 {and,or,xor,exch}.b32
atomics EXACT L 64 la lb add.u64 {min,max}.{s,u}64 {and,or,xor,exch}.b64
atomics EXACT H 16 ha hb,hc cas.b16
atomics EXACT R 32 ra rb,rc cas.b32
atomics EXACT L 64 la lb,lc cas.b64
atomics ANY_NAN F 32 fa fb add.f32
atomics ANY_NAN D 64 da db add.f64
atomics ANY_NAN X 16 xa xb add.noftz.f16
for type in {s,u}{8,16,32}; do
    sequence L "st.global.b64 [global_cell],la; ld.global.$type L,[global_cell+4]"
done
