//! JSON itself: strings, arrays and objects.

use std::borrow::Cow;

use super::Reader;
use crate::syntax::Fault;

pub(super) fn missing_key(key: &str, offset: usize) -> Fault {
    Fault::new(offset, format!("this object needs the key \"{key}\""))
}

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn string(&mut self) -> Result<Cow<'a, str>, Fault> {
        let [b'"', body @ ..] = self.cursor.rest() else {
            return Err(self.cursor.expected("a string"));
        };
        match body.iter().position(|&byte| matches!(byte, b'"' | b'\\' | b'\n' | b'\r')) {
            Some(length) if body[length] == b'"' => {
                let token = self.cursor.ahead(length + 2);
                self.cursor.advance(token.len());
                Ok(Cow::Borrowed(&token[1..=length]))
            }
            _ => self.escaped_string().map(Cow::Owned),
        }
    }

    #[cold]
    fn escaped_string(&mut self) -> Result<String, Fault> {
        let offset = self.cursor.offset();
        let token = self.cursor.quoted()?;
        unescape(&token[1..token.len() - 1])
            .ok_or_else(|| Fault::new(offset, "this string has an escape that JSON does not allow"))
    }

    pub(super) fn boolean(&mut self) -> Result<bool, Fault> {
        if self.cursor.eat_keyword("true") {
            Ok(true)
        } else if self.cursor.eat_keyword("false") {
            Ok(false)
        } else {
            Err(self.cursor.expected("`true` or `false`"))
        }
    }

    /// Reads an array, with `read` taking each element.
    #[inline]
    pub(super) fn elements(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.cursor.expect("[")?;
        let mut continues = !self.cursor.eat("]");
        while continues {
            read(self)?;
            continues = self.cursor.list_continues("]")?;
        }
        Ok(())
    }

    /// Reads an object. `read` gets each key with its offset, and takes the value.
    #[inline]
    pub(super) fn members(
        &mut self,
        mut read: impl FnMut(&mut Self, Cow<'a, str>, usize) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.cursor.expect("{")?;
        let mut continues = !self.cursor.eat("}");
        while continues {
            let offset = self.cursor.offset();
            let key = self.string()?;
            self.cursor.expect(":")?;
            read(self, key, offset)?;
            continues = self.cursor.list_continues("}")?;
        }
        Ok(())
    }

    /// Reads an object in which each of `keys` may occur once. Other keys are skipped, since the
    /// schema allows them.
    #[inline]
    pub(super) fn fields<const N: usize>(
        &mut self,
        keys: [&'static str; N],
        mut read: impl FnMut(&mut Self, &'static str) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut seen = [false; N];
        self.members(|reader, key, offset| {
            let Some(index) = keys.iter().position(|&known| known == key) else {
                return reader.skip_value();
            };
            if std::mem::replace(&mut seen[index], true) {
                return Err(Fault::new(offset, format!("the key \"{key}\" is given twice")));
            }
            read(reader, keys[index])
        })
    }

    pub(super) fn skip_value(&mut self) -> Result<(), Fault> {
        match self.cursor.peek() {
            b'[' | b'{' => self.cursor.skip_brackets(),
            b'"' => self.cursor.quoted().map(drop),
            b'0'..=b'9' | b'-' => self.cursor.number().map(drop),
            _ if ["true", "false", "null"].iter().any(|word| self.cursor.eat_keyword(word)) => {
                Ok(())
            }
            _ => Err(self.cursor.expected("a value")),
        }
    }
}

/// Works in UTF-16, since `\u` gives a character beyond U+FFFF as two escapes.
fn unescape(mut text: &str) -> Option<String> {
    let mut units = Vec::new();
    while let Some((plain, escaped)) = text.split_once('\\') {
        units.extend(plain.encode_utf16());
        let (letter, mut rest) = escaped.split_at_checked(1)?;
        units.push(match letter {
            "\"" | "\\" | "/" => letter.as_bytes()[0].into(),
            "b" => 0x08,
            "f" => 0x0C,
            "n" => b'\n'.into(),
            "r" => b'\r'.into(),
            "t" => b'\t'.into(),
            "u" => {
                let digits;
                (digits, rest) = rest.split_at_checked(4)?;
                u16::from_str_radix(digits, 16).ok()?
            }
            _ => return None,
        });
        text = rest;
    }
    units.extend(text.encode_utf16());
    String::from_utf16(&units).ok()
}
