//! As much of Markdown as the tests need: fenced blocks, links and headings.

/// A fenced block.
pub struct Block {
    /// The line of the opening fence, from 1.
    pub line: usize,
    pub language: String,
    /// The paragraph before the block, on one line.
    pub introduction: String,
    pub text: String,
}

pub struct Page {
    pub blocks: Vec<Block>,
    /// The lines outside the blocks.
    prose: Vec<String>,
}

impl Page {
    pub fn parse(text: &str) -> Self {
        let (mut blocks, mut prose) = (Vec::new(), Vec::<String>::new());
        let mut lines = text.lines().zip(1..);
        while let Some((line, number)) = lines.next() {
            let Some(language) = line.trim_start().strip_prefix("```") else {
                prose.push(line.to_owned());
                continue;
            };
            let paragraph = prose.rsplit(String::is_empty).find(|lines| !lines.is_empty());
            let body = lines.by_ref().take_while(|(line, _)| line.trim() != "```");
            blocks.push(Block {
                line: number,
                language: language.to_owned(),
                introduction: paragraph.unwrap_or_default().join(" "),
                text: body.map(|(line, _)| format!("{line}\n")).collect(),
            });
            // Keeps the next block from taking this one's introduction.
            prose.extend([String::new(), "(block)".to_owned(), String::new()]);
        }
        Self { blocks, prose }
    }

    /// The targets of its links and pictures.
    pub fn links(&self) -> Vec<&str> {
        let after_text = self.prose.iter().flat_map(|line| line.split("](").skip(1));
        after_text.filter_map(|rest| Some(rest.split_once(')')?.0)).collect()
    }

    /// The anchors that GitHub gives its headings. A repeated one gains `-1`, `-2` and so on.
    pub fn anchors(&self) -> Vec<String> {
        let titles = self.prose.iter().filter(|line| line.starts_with('#'));
        let slugs: Vec<String> = titles.map(|line| slug(line.trim_start_matches('#'))).collect();
        let numbered = |(index, slug): (usize, &String)| match slugs[..index]
            .iter()
            .filter(|earlier| *earlier == slug)
            .count()
        {
            0 => slug.clone(),
            repeats => format!("{slug}-{repeats}"),
        };
        slugs.iter().enumerate().map(numbered).collect()
    }
}

fn slug(title: &str) -> String {
    let kept = |c: &char| c.is_alphanumeric() || "-_ ".contains(*c);
    title.trim().to_lowercase().chars().filter(kept).collect::<String>().replace(' ', "-")
}
