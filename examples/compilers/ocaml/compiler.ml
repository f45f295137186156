(* `compiler run FILE`, for scalar i32 and bool. *)

type value = Int of int32 | Bool of bool

(* The op's value; an assert's is whether it holds. *)
let apply op operands =
  match (op, operands) with
  | "const", [ a ] -> a
  | "add", [ Int a; Int b ] -> Int (Int32.add a b)
  | "mul", [ Int a; Int b ] -> Int (Int32.mul a b)
  | "max", [ Int a; Int b ] -> Int (max a b)
  | "cmplt", [ Int a; Int b ] -> Bool (a < b)
  | "xor", [ Int a; Int b ] -> Int (Int32.logxor a b)
  | "xor", [ Bool a; Bool b ] -> Bool (a <> b)
  | "where", [ Bool c; Int a; Int b ] -> Int (if c then a else b)
  | "where", [ Bool c; Bool a; Bool b ] -> Bool (if c then a else b)
  | "assert", [ Int a; Int b ] -> Bool (a = b)
  | "assert", [ Bool a; Bool b ] -> Bool (a = b)
  | _ -> failwith (op ^ " does not take these operands")

let words line =
  List.hd (String.split_on_char '#' line)
  |> String.map (function '=' | '\t' | '\r' -> ' ' | c -> c)
  |> String.split_on_char ' '
  |> List.filter (( <> ) "")

let step (values, failed) line =
  let operand word =
    match List.assoc_opt word values with Some value -> value | None -> Int (Int32.of_string word)
  in
  match words line with
  | [] -> (values, failed)
  | [ _ ] -> failwith "a statement needs an op"
  | name :: op :: operands -> (
      match (op, apply op (List.map operand operands)) with
      | "assert", Bool false when failed = None -> (values, Some name)
      | "assert", _ -> (values, failed)
      | _, value -> ((name, value) :: values, failed))

let () =
  let file = open_in_bin Sys.argv.(2) in
  let lines = String.split_on_char '\n' (really_input_string file (in_channel_length file)) in
  match List.fold_left step ([ ("true", Bool true); ("false", Bool false) ], None) lines with
  | _, None -> ()
  | _, Some name ->
      prerr_endline ("assert failed: " ^ name);
      exit 1
  | exception Failure reason ->
      prerr_endline ("invalid: " ^ reason);
      exit 2
