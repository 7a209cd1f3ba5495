//! Data files and options, with NumPy as the judge of its own format.

use olympus_ir::system::{HostBuffer, Role};
use olympus_ir::{Element, ElementType};
use olympus_sim::data::{DataOptions, Location, Stimulus, write_buffer};
use olympus_testkit::{Scratch, run, tool};

use crate::scripted::{bytes, project, read, words};

fn numpy(folder: &Scratch, program: &str) {
    let program = format!("import numpy as np\n{program}");
    run(tool("python3").current_dir(folder.root()).args(["-c", &program])).succeeds();
}

fn sim(project: &Scratch, options: &str) -> olympus_testkit::Outcome {
    let command = format!("sim system.yaml --board u50 {options}");
    project.olympus(&command.split_whitespace().collect::<Vec<_>>())
}

#[test]
fn numpy_files_are_read_in_any_order_of_bytes_and_axes() {
    let project = project("");
    numpy(
        &project,
        "x = np.array([[1, -2], [3, -4], [5, 258]], dtype='int16')\n\
         np.save('plain.npy', x); np.save('flat.npy', x.ravel()); np.save('big.npy', x.astype('>i2'))\n\
         np.save('columns.npy', np.asfortranarray(x)); x.tofile('raw.bin')\n\
         np.savez('one.npz', x); np.savez_compressed('many.npz', y=x + 1, x=x, other=x)\n\
         np.savetxt('saved.txt', x); np.savetxt('saved.csv', x, '%d', ',', header='a,b')",
    );
    let system = read(&project);
    let arrays = ["plain.npy", "flat.npy", "big.npy", "columns.npy", "raw.bin"];
    let others = ["one.npz", "many.npz", "many.npz:other", "saved.txt", "saved.csv"];
    for file in arrays.into_iter().chain(others) {
        let options = DataOptions {
            inputs: vec![format!("s.x={}", project.path(file).display()).parse().unwrap()],
            scalars: vec!["s.script=0".parse().unwrap(), "s.offset=7".parse().unwrap()],
            ..Default::default()
        };
        let batch =
            Stimulus::gather(&system.interfaces(), &options, 1, &[9]).unwrap().remove(0).batch;
        assert_eq!(
            (batch.jobs, words(&batch.inputs[1])),
            (3, vec![1, -2, 3, -4, 5, 258]),
            "{file}"
        );
        assert_eq!(words(&batch.inputs[4]), [7; 3]);
    }
}

#[test]
fn numpy_reads_what_is_written() {
    let folder = Scratch::new();
    let write = |file: &str, width, kind, data: &[u8]| {
        let buffer = HostBuffer {
            name: "y".into(),
            role: Role::Out,
            element: Element::new(width, kind),
            elements: 2,
        };
        write_buffer(&Location::new(folder.path(file).to_str().unwrap()), &buffer, data).unwrap();
    };
    write("new/int.npy", 12, ElementType::Int, &bytes(&[1, -2, 3, -4]));
    write("bit.npy", 1, ElementType::Uint, &[1, 0]);
    write("real.npy", 64, ElementType::Float64, &[0.5f64, -2.0].map(f64::to_le_bytes).concat());
    write("wide.npy", 100, ElementType::Uint, &[1u128 << 64, 5].map(u128::to_le_bytes).concat());
    write("pair.npz", 8, ElementType::Uint, &[1, 2]);
    write("none.npy", 32, ElementType::Float32, &[]);
    numpy(
        &folder,
        "def held(name): a = np.load(name); return a.dtype.name, a.tolist()\n\
         assert held('new/int.npy') == ('int16', [[1, -2], [3, -4]])\n\
         assert held('bit.npy') == ('uint8', [[1, 0]])\n\
         assert held('real.npy') == ('float64', [[0.5, -2.0]])\n\
         assert held('wide.npy') == ('uint64', [[[0, 1], [5, 0]]])\n\
         assert np.load('pair.npz')['y'].tolist() == [[1, 2]]\n\
         assert held('none.npy') == ('float32', [])",
    );
}

#[test]
fn bad_data_is_refused_before_anything_is_written() {
    let project = project("");
    numpy(
        &project,
        "np.save('long.npy', np.arange(4)); np.save('cut.npy', np.zeros(4, 'int16'))\n\
         whole = open('cut.npy', 'rb').read(); open('cut.npy', 'wb').write(whole[:-4])\n\
         np.savez('two.npz', p=[1], q=[2])\n\
         open('numpy.bin', 'wb').write(whole)\n\
         with open('huge.npy', 'wb') as file: np.lib.format.write_array_header_1_0(\
            file, {'descr': '<i2', 'fortran_order': True, 'shape': (2**40, 2**40, 2**40)})",
    );
    project.write("nested.npy", [&b"\x93NUMPY\x01\x00\x28\x00"[..], &[b'{'; 0x28]].concat());
    project.write("text.npy", "1, 2\n");
    project.write("two.bin", bytes(&[1, 2, 3, 101]));
    project.write("odd.bin", bytes(&[1, 2, 3]));
    for (options, message) in [
        ("--input s.x=long.npy", "has the dtype int64, where int16 is needed"),
        ("--input s.x=cut.npy", "4 bytes of data do not make the shape [4]"),
        ("--input s.x=huge.npy", "0 bytes of data do not make the shape"),
        ("--input s.x=nested.npy", "not that of an array of plain numbers"),
        ("--input s.x=text.npy", "`text.npy` is no readable NumPy file"),
        ("--input s.x=numpy.bin", "would be read as raw bytes"),
        ("--input s.x=two.npz", "has no array `x`, but `p`, `q`"),
        ("--tolerance 0.1", "--expect"),
        ("--input s.x=absent.bin", "cannot read `absent.bin`"),
        ("--input s.x=odd.bin", "partial job: 1 whole ones, and 2 bytes more"),
        ("--input s.k=two.bin", "a `const` array appears once"),
        ("--input s.x=two.bin --jobs 3", "`--jobs` asks for 3, but `two.bin` holds 2"),
        ("--input s.x=two.bin --expect s.y=odd.bin", "`two.bin` holds 2, but `odd.bin` holds 3"),
        ("--input s.x=two.bin --input s.x=two.bin", "is given twice"),
        ("--input t.x=two.bin", "there is no kernel `t`"),
        ("--input s.offsets=two.bin", "did you mean `offset`?"),
        ("--input s.y=two.bin", "`--output` applies to it"),
        ("--output s.a=a.bin", "a temporary never leaves the chip"),
        ("--input x=two.bin", "expected the kernel's name"),
        ("--input s.offset=two.bin", "job 3 of `two.bin` is outside the range"),
        ("--input s.offset=odd.bin --set s.offset=1", "both `--set` and `--input`"),
        ("--set s.offset=101", "give a value from 0 to 100"),
        ("--set s.offset=1.5", "is no whole number"),
        ("--expect s.z=two.bin --output s.z=./two.bin", "would be overwritten"),
        ("--junit two.bin/report.xml", "`two.bin` is no folder"),
        ("--jobs 1000000000000000000", "use at most"),
        ("--stall 1", "below 1"),
        ("--tolerance -1", "at least 0"),
        ("--units 0", "or `all`"),
    ] {
        sim(&project, &format!("--set s.script=0 {options}")).exits(2).says(message);
    }
    sim(&project, "").exits(2).says("pass `--set s.script=VALUE`").says("system.yaml:16");
    assert!(!project.path("build").exists());
}
