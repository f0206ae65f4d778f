/** What a line must not hold, with a line that does and perhaps a near one that does not. */
export interface Sign {
  text?: string[];
  regex?: string[];
  unless_regex?: string[];
  /** The files of its language. */
  in?: string[];
  except?: string[];
  /** It is written in comments. */
  inComments?: boolean;
  stops: string;
  passes?: string;
}
