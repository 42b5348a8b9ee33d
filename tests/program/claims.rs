use crate::support::Folder;

#[test]
fn true_claims_are_shown() {
    let folder = Folder::new();
    for claim in [
        "chomp-two-rows:30",
        "chomp-square:12",
        "chomp-first-wins:6x7",
        "cram-mirror:4x4",
        "Cram-Mirror:31×40",
        "knight-pairing:8x8",
        "cards-end:10,9",
        "cards-never-end:10,10",
        "cards-never-end:100,100",
        "row-parity:8,15,3,7",
        "in-a-row-pairing:9",
        "in-a-row-pairing:11",
        "ukodus-mirror:16",
        "hackenbush-mirror:BRR+GB",
    ] {
        assert_eq!(folder.json(&format!("prove {claim}"))["shown"], true, "{claim}");
    }
}

#[test]
fn false_claims_exit_with_a_counter_example_or_the_reason() {
    let folder = Folder::new();
    for (claim, reason) in [
        ("chomp-square:1", "no legal move"),
        ("cram-mirror:3x3", "After r1c2-r2c2"),
        ("knight-pairing:5x5", "24 of the 25"),
        ("cards-end:10,10", "for ever"),
        ("cards-never-end:10,9", "at 1,1,1,1,1,0,1,1,1,1"),
        ("row-parity:1,9,1", "neither end"),
        ("in-a-row-pairing:8", "No such pairing"),
        ("in-a-row-pairing:9 --seconds 0", "in time"),
        ("ukodus-mirror:9", "r9c5"),
    ] {
        let [output, _] = folder.streams(1, &format!("prove {claim} --json"));
        assert!(output.contains("\"shown\":false") && output.contains(reason), "{output}");
    }
}

#[test]
fn malformed_claims_are_bad_input() {
    let folder = Folder::new();
    folder.rejects("prove knight-paring:8x8", "did you mean `knight-pairing`");
    folder.rejects("prove cards-end:2,5", "from 3");
    folder.rejects("prove ukodus-mirror:10", "square number");
    folder.rejects("prove chomp-square", "size is missing");
}

#[test]
fn the_puzzles_have_their_known_answers() {
    let puzzles = Folder::new().json_lines("puzzles");
    let fact = |name: &str, field: &str| {
        puzzles.iter().find(|puzzle| puzzle["puzzle"] == name).unwrap()[field].to_string()
    };
    for (name, field, expected) in [
        ("multiply", "answer", "first player wins. The losing numbers are 4 to 6, 56 to 111."),
        ("chomp-square", "first_move", "r2c2, and no other"),
        ("chomp-rectangle", "first_move", "r4c9 or r5c6"),
        ("misere-3x3", "answer", "draw"),
        ("misere-3x3", "first_move", "r2c2, and no other"),
        ("misere-3x3x3", "missing", "tablebase generate tictactoe:3x3x3,misere"),
        ("knight", "answer", "second player"),
        ("coins", "answer", "256, 512: the powers of 2"),
        ("domination-3x3", "answer", "second player"),
        ("domination-even", "answer", "second player"),
        ("domination-odd", "answer", "first player"),
        ("blackboard", "answer", "second player"),
        ("divisor-12345", "answer", "first player"),
        ("divisor-123456", "answer", "first player"),
        ("triangle", "answer", "43, 47: 1 and the primes"),
        ("cards", "answer", "must end for n = 1 to 9, and cannot end for n = 10 to"),
        ("9-in-a-row", "method", "period 8"),
        ("hackenbush-green", "answer", "value is *3"),
        ("hackenbush-eighths", "answer", "3/8 is BRRB, 1/2 is BR, 5/8 is BRBR"),
        ("hackenbush-no-number", "answer", "G is worth *, BG is worth 1*, GB is worth ^*"),
    ] {
        assert!(fact(name, field).contains(expected), "{name}: {}", fact(name, field));
    }
}

#[test]
fn where_files_are_forbidden_a_claim_reads_none_and_a_puzzle_only_its_own() {
    let folder = Folder::new();
    let trusting = tablebase::Tablebase::new(folder.path());
    let wary = trusting.clone().read_files(false);
    for (claim, content, listed) in
        [("row-parity", "8\n15\n", "8,15"), ("hackenbush-mirror", "G a blue\n", "B")]
    {
        let file = folder.path().join("input.txt");
        std::fs::write(&file, content).unwrap();
        let of_file = format!("{claim}:{}", file.display());
        assert!(trusting.prove(&of_file, None).unwrap().shown);
        let refusal = wary.prove(&of_file, None).unwrap_err().to_string();
        assert!(refusal.contains("name no file"), "{refusal}");
        assert!(wary.prove(&format!("{claim}:{listed}"), None).unwrap().shown);
    }
    for puzzle in tablebase::Puzzle::ALL.iter().filter(|it| it.name.starts_with("hackenbush-m")) {
        let answers = [&trusting, &wary].map(|it| it.solve_puzzle(puzzle).unwrap().answer);
        assert_eq!(answers[0], answers[1]);
    }
}
