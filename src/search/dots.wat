;; Dot products of one int16 query with rows of int8 codes. `dots.json` holds the compiled bytes, which
;; `npx vitest run test/search.test.ts --update` writes again.
(module
  (memory (export "memory") 1)

  ;; The query is at address 0, padded with zeros to a multiple of 16, so a row may be read past its end.
  (func (export "dots") (param $row i32) (param $width i32) (param $out i32) (param $end i32)
    (local $i i32) (local $query i32) (local $codes v128) (local $sums v128)
    (block $done
      (loop $rows
        (br_if $done (i32.ge_u (local.get $out) (local.get $end)))
        (local.set $i (i32.const 0))
        (local.set $sums (v128.const i32x4 0 0 0 0))
        (loop $columns
          (local.set $codes (v128.load (i32.add (local.get $row) (local.get $i))))
          (local.set $query (i32.shl (local.get $i) (i32.const 1)))
          (local.set $sums
            (i32x4.add (local.get $sums)
              (i32x4.add
                (i32x4.dot_i16x8_s (i16x8.extend_low_i8x16_s (local.get $codes)) (v128.load (local.get $query)))
                (i32x4.dot_i16x8_s
                  (i16x8.extend_high_i8x16_s (local.get $codes))
                  (v128.load offset=16 (local.get $query))))))
          (local.set $i (i32.add (local.get $i) (i32.const 16)))
          (br_if $columns (i32.lt_u (local.get $i) (local.get $width))))
        (i32.store (local.get $out)
          (i32.add
            (i32.add (i32x4.extract_lane 0 (local.get $sums)) (i32x4.extract_lane 1 (local.get $sums)))
            (i32.add (i32x4.extract_lane 2 (local.get $sums)) (i32x4.extract_lane 3 (local.get $sums)))))
        (local.set $row (i32.add (local.get $row) (local.get $width)))
        (local.set $out (i32.add (local.get $out) (i32.const 4)))
        (br $rows)))))
