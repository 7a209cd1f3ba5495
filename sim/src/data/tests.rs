//! Each format gives the right elements, or an error that says where and why.

use olympus_ir::system::{HostBuffer, Role};
use olympus_ir::{Diagnostic, Element, ElementType};
use olympus_testkit::Scratch;

use super::file::DataFile;
use super::{Location, write_buffer};

fn buffer(width: u32, kind: ElementType) -> HostBuffer {
    HostBuffer { name: "x".into(), role: Role::In, element: Element::new(width, kind), elements: 4 }
}

/// `name` may state a format.
fn location(folder: &Scratch, name: &str) -> Location {
    let location = Location::new(name);
    Location { path: folder.root().join(&location.path), ..location }
}

fn read(name: &str, file: impl AsRef<[u8]>, buffer: &HostBuffer) -> Result<Vec<u8>, Diagnostic> {
    let folder = Scratch::new();
    let location = location(&folder, name);
    std::fs::write(&location.path, file).unwrap();
    DataFile::read(&location, buffer).map(|file| file.bytes)
}

#[test]
fn each_spelling_gives_the_same_integers() {
    let wanted = [7_i16, -2, 16, 171, 0, -2048, 2047, 10].map(i16::to_le_bytes).concat();
    let utf16 = "\u{feff}7 -2 16 171 0 -2048 2047 10".encode_utf16().flat_map(u16::to_le_bytes);
    let texts = [
        ("v.hex", "// two jobs\n7 ffe 10 /* so\nfar */ a_B\n0 800 7ff a"),
        ("V.MEM", "@4 000 800 7FF 00A\r\n@0 007 FFFFFFFE 010 0AB\r\n"),
        ("rom.dat", "007\nffe\n010\n0ab\n000\n800\n7ff\n00a\n"),
        ("in.dat", "7\n-2\n16\n171\n0\n-2048\n+2047\n10\n"),
        (
            "tv.dat",
            "[[[runtime]]]\n[[transaction]] 0\n0x7 0xffe 0x10 0XAB\n[[/transaction]]\n0 -2048 2047 10",
        ),
        ("numpy.txt", "# x\n7.0e+00 -2.0e+00 1.6e+01 1.71e+02\n0.0 -2048.0 2047.0 1e1\n"),
        ("rows.csv", "\u{feff}7, -2, 16, 171,\r\n\r\n0,-2048,\"2047\",10,\r\n,,,\r\n"),
        ("rows.CSV", "s0;s1;s2;s3\r7;-2;16;171\r0;-2048;2047;10"),
        ("rows.tsv", "7\t-2\t16\t171\n0\t-2048\t2047\t10\n"),
        ("column.csv", "sample\n7\n-2\n16\n171\n0\n-2048\n2047\n10\n"),
        ("named.csv", ",X,y\n0,7,1\n1,-2,1\n2,16,1\n3,171,1\n4,0,1\n5,-2048,1\n6,2047,1\n7,10,1\n"),
        ("dec:pairs.csv", "7,-2\n16,171\n0,-2048\n2047,010\n"),
        ("hex:any.bin", "7 ffe 10 ab 0 800 7ff a"),
        ("bin:b.mem", "111 1111_1111_1110 10000 10101011 0 100000000000 11111111111 1010"),
    ];
    let texts = texts.map(|(name, text)| (name, text.as_bytes().to_vec()));
    let others = [("wide.txt", utf16.collect()), ("raw.dat", wanted.clone())];
    for (name, file) in texts.into_iter().chain(others) {
        let found = read(name, file, &buffer(12, ElementType::Int));
        assert_eq!(found.unwrap_or_else(|error| panic!("{error}")), wanted, "{name}");
    }
    assert_eq!(read("raw:t.txt", "1 2\n", &buffer(8, ElementType::Uint)).unwrap(), b"1 2\n");
}

#[test]
fn a_real_is_its_value_in_decimal_and_its_bits_in_hexadecimal() {
    let wanted = [1.0, -0.1, f32::INFINITY, 2.0].map(f32::to_le_bytes).concat();
    for (name, text) in [
        ("v.csv", "1,-1e-1,inf,2."),
        ("v.dat", "0x3f800000 -0.1 Infinity 2"),
        ("v.dat", "3f800000 bdcccccd 7f800000 40000000"),
    ] {
        assert_eq!(read(name, text, &buffer(32, ElementType::Float32)).unwrap(), wanted, "{text}");
    }
    for (text, message) in [
        ("40000000 40400000 40800000 41000000", "may be decimal or hexadecimal"),
        ("1 2 3 1e39", "does not fit"),
        ("7,5\n2,25\n3,5\n4,75\n", "decimal comma"),
        ("1,5;2;3;4\n", "`1,5` is no decimal number"),
    ] {
        let error = read("v.txt", text, &buffer(32, ElementType::Float32)).unwrap_err();
        assert!(error.message.contains(message), "{error}");
    }
}

#[test]
fn a_fault_or_a_doubt_is_refused_at_its_line() {
    for (name, text, line, message) in [
        ("v.hex", "1\n/*\n*/ 2\n3x\n4", 4, "`3x` is no hexadecimal number"),
        ("v.hex", "1 2\n100 4", 2, "does not fit the 8 bits"),
        ("v.hex", "1 2\n@3 3 4", 2, "leaves elements out"),
        ("v.hex", "1 2\n@1 3 4", 2, "gives an element twice"),
        ("v.hex", "1 2\n/* 3 4", 2, "`/*` is no"),
        ("v.hex", ":020000040000FA", 1, "is no hexadecimal number"),
        ("v.mem", "00000001\n00000010\n00000011\n00000000", 2, "binary or hexadecimal"),
        ("v.dat", "08\n09\n10\n11", 3, "decimal or hexadecimal"),
        ("v.dat", "1\n20\n3a\n4", 3, "`3a` is no decimal number"),
        ("v.dat", "1 2 3\n-4", 2, "does not fit"),
        ("v.dat", "0 5\n1 6\n2 9\n3 4", 1, "may number the rows"),
        ("v.txt", "1 2 3\n4.5", 2, "no whole number"),
        ("v.txt", "1 2 3\n1.2E+2", 2, "rounded"),
        ("v.csv", "1,2,3,4\r\n\r\n5,,7,8\r\n", 3, "an empty cell"),
        ("v.csv", "1,2,3,4\n#N/A,6,7,8", 2, "`#N/A` is no"),
        ("v.csv", "1,2,3,4\n5,6,7", 2, "this row has 3"),
        ("v.csv", "0,1,2,3\n9,6,7,8\n", 1, "may number the columns"),
        ("v.csv", "5,1,2\n9,6,7\n3,3,3\n8,8,8", 1, "each column may be a job"),
        ("v.csv", "time,level\n9,6\n3,3", 1, "none of these 2 columns"),
    ] {
        let error = read(name, text, &buffer(8, ElementType::Uint)).unwrap_err();
        assert!(error.message.contains(message), "{text}: {error}");
        assert_eq!(error.labels[0].0.line(), line, "{error}");
    }
}

#[test]
fn contents_that_belie_the_name_are_refused() {
    for (name, file, message) in [
        ("v.bin", &b"1\n2\n3\n4\n"[..], "is numbers as text"),
        ("v.in", b"[1.5, 2]", "is numbers as text"),
        ("v.bin", b"PK\x03\x04", "is a zip archive"),
        ("v.txt.gz", b"\x1f\x8b\x08\x00", "is compressed"),
        ("v.dat", b"\x93NUMPY\x01\x00", "is a NumPy file"),
        ("v.hex", b"\x01\x00\x02\x00", "is not text"),
        ("v.dat", b"// nothing yet\n", "holds no numbers"),
        ("v.dat", b"1 2 3 4 5", "1 whole ones, and 1 numbers more"),
        ("v.npz", b"1 2 3 4", "no readable NumPy archive"),
    ] {
        let error = read(name, file, &buffer(8, ElementType::Uint)).unwrap_err();
        assert!(error.message.contains(message), "{error}");
    }
}

#[test]
fn what_is_written_is_read_back() {
    let (folder, buffer) = (Scratch::new(), buffer(10, ElementType::Int));
    let bytes = [1_i16, -1, 511, -512, 5, 6, 70, 8].map(i16::to_le_bytes).concat();
    for name in ["y.hex", "y.csv", "y.tsv", "y.txt", "y.dat", "y.npz", "bin:b.txt", "dec:d.dat"] {
        write_buffer(&location(&folder, name), &buffer, &bytes).unwrap();
        assert_eq!(DataFile::read(&location(&folder, name), &buffer).unwrap().bytes, bytes);
    }
    assert_eq!(folder.read("y.hex"), "001\n3ff\n1ff\n200\n005\n006\n046\n008\n");
    assert_eq!(folder.read("y.csv"), "1,-1,511,-512\n5,6,70,8\n");
    assert_eq!(folder.read_bytes("y.dat"), bytes);
}

/// Two elements a job, each of two `ap_fixed<6,3>` in lanes of a byte.
fn fixed_pairs() -> HostBuffer {
    let fixed = Some("ap_fixed<6,3>".parse().unwrap());
    let coding = Some(olympus_ir::Coding { lanes: 2, bits: 6, kind: ElementType::Int, fixed });
    let plain = buffer(16, ElementType::Uint);
    HostBuffer { element: Element { coding, ..plain.element }, elements: 2, ..plain }
}

#[test]
fn fixed_point_is_real_numbers_in_decimal_and_in_numpy_and_bits_otherwise() {
    let (buffer, wanted) = (fixed_pairs(), [0x0c, 0xff, 0xe0, 0x1f]);
    let texts =
        [("x.dat", "1.5 -0.01 -4 3.99"), ("x.csv", "1.5,-0.125,-4,3.875"), ("x.hex", "ff0c 1fe0")];
    for (name, text) in texts {
        assert_eq!(
            read(name, text, &buffer).unwrap_or_else(|error| panic!("{error}")),
            wanted,
            "{name}"
        );
    }
    assert_eq!(read("x.bin", wanted, &buffer).unwrap(), wanted);
    let error = read("x.txt", "1 2 4 3", &buffer).unwrap_err().to_string();
    assert!(error.contains("number 2 of") && error.contains("-4 to 3.875"), "{error}");

    let folder = Scratch::new();
    // The padding of an output is ignored.
    let output = [0xcc, 0x3f, 0x20, 0x5f];
    for name in ["y.csv", "y.npy"] {
        write_buffer(&location(&folder, name), &buffer, &output).unwrap();
        assert_eq!(DataFile::read(&location(&folder, name), &buffer).unwrap().bytes, wanted);
    }
    assert_eq!(folder.read("y.csv"), "1.5,-0.125,-4.0,3.875\n");
    assert_eq!(super::compare(&buffer, &output, &wanted, super::Match::Within(0.0)), None);
}
