"""People's turns of phrase, each with the words of the vocabulary that say the same.

A pattern is matched against whole words in lower case, with one space between them and ";" for
any stop. They are tried in order, so an earlier one may prepare the way for a later.
"""

from pbp.games.smuta.rules.notation.patterns import Pattern

_END = r"(?= [;,]|$)"
_START = r"(?:^|(?<=[;,] ))"
_PHASE = r"(?:politics|political|war|military|политик\w|политическ\w\w|войн\w|военн\w\w)"
_COUNT = r"(?:\d\d?|one|two|three|один|одна|два|две|двух|три|трех)"
_UNITS = r"(?:units?|counters?|част\w+|отряд\w*)"
_ATTACKED = (
    r"(?:(?:if|when|whenever) (?:(?:i|we|he|they|am|m|are|re|is|get|gets|ever) )*attacked"
    r"|(?:если|когда) (?:(?:на|меня|нас|него|его) )*(?:напад\w+|атаку\w+)"
    r"|(?:при|в случае) (?:нападени\w|атак\w)(?: (?:противника|врага))?)"
)
_GREETINGS = (
    r"hi|hello|hey|greetings|(?:good )?(?:morning|afternoon|evening)|good (?:day|luck|game|night)"
    r"|best of luck|gl|hf|glhf|have fun|cheers|(?:many )?thanks|thank you|thx|ty|pls|plz|(?:best "
    r"|kind )?regards"
    r"|sorry(?: (?:for|about) the (?:delay|wait)| i m late)?|ok|okay|alright|right|well"
    r"|here (?:goes|we go)|that (?:is )?(?:all|it)(?: (?:for|from) (?:now|me))?|over to you"
    r"|your (?:move|turn)|end of (?:my )?(?:turn|orders)|that my turn|nothing else|больше ничего"
    r"|so(?! long as)|apologies|dear (?:referee|ref|gm|all)|yo|done for now"
    r"|уважаем\w\w (?:судья|ведущий)|спс|плиз|пж|пжл\w*|ок|окей|извини(?:те)?(?! за)|прости"
    r"|(?:(?<=ну )|^)что(?: ж)?(?= ,)|(?<!\w )(?:так|значит|короче|хорошо)(?= [,:])"
    r"|привет\w*|здравствуй\w*|добр\w\w (?:утро|день|вечер)|доброго (?:дня|вечера)|(?:желаю )?удачи"
    r"|хорошей игры|спасибо|благодарю|с богом|итак|ну|ладно|поехали|у меня все|на этом все|ваш ход"
    r"|конец хода|(?:извините|простите|прошу прощения|сорри)(?: за (?:задержку|опоздание))?"
)
_EVERYBODY = (
    r"(?:to )?(?:you )?(?:all|everyone|everybody|guys|folks|gents|gentlemen|friends|again)"
    r"|всем|господа|друзья|коллеги|соперникам|ребята|панове|бояре|народ"
)

_REGIONS = {"[nс]": "north", "[sю]": "south", "[wз]": "west"}
_REGION = r"(?:north|south|west|volga|fort|север|юг|запад|вол[гж]|крепост)"
_AGAIN = (
    r"(?:[;,]|and|then|и|потом|, and|, и|, then) (?:again|once more|one more(?: time)?"
    r"|another(?: one)?|еще(?: раз| один| разок| один раз)?|снова|опять)"
)
_WAIT = r"(?:wait|жду|подожду)"
_OTHERS = r"(?:(?:the )?(?:others|rest)|every(?:one|body)(?: else)?)"
_SEE = (
    r"(?:(?:see|watch) (?:what|how|the)(?: \w+){1,5}?(?= [;,]| so |$)"
    r"|(?:по)?смотр\w+(?: ,)? (?:что|как|на|чужие)(?: \w+){1,4})"
)
_NO_CARDS = (
    r"(?:(?:no|not play(?:ing)?(?: any)?|play(?:ing)? no) cards?|(?:cards|карты)(?: :)? (?:no"
    r"|none|нет)"
    r"|без карт|карты? not (?:игра|разыгрыва)\w+|not (?:игра|разыгрыва)\w+ карты?|карт нет)"
)
_NO_ROLLS = (
    r"(?:no rolls?|not roll(?:ing)?(?= [;,]|$)|(?:rolls|броски)(?: :)? (?:no|none|нет)|без бросков"
    r"|от бросков отказыва\w+|бросков (?:нет|not (?:надо|нужно|будет|делаю))|not (?:бросаю"
    r"|кидаю)(?= [;,]|$))"
)

_TABLE = (
    # Short forms.
    (rf"{_START}(?:p|pol|polit|п|пол|полит\w*)(?: ;)? :", "politics :"),
    (rf"{_START}(?:pol|polit|полит)(?: ;)?(?= (?:pass|пас))", "politics"),
    (rf"{_START}(?:mil|воен)(?: ;)?(?= (?:pass|пас))", "war"),
    (rf"{_START}(?:m|mil|воен\w*)(?: ;)? :", "war :"),
    (rf"{_START}(?:so|s o ;|s\. o ;) :", "standing :"),
    (r"(?:ne|n e|св|с в|сев вост\w*|северовосто\w+)(?: towns?| город\w+)?", "north-east"),
    (r"w /|с (?:применением|использованием)|при помощи", "with"),
    (
        r"(?:try(?:ing)?|test|push|chance) (?:my|our) luck|(?:по|ис)(?:пробу"
        r"|пыта)\w+ (?:счасть\w|удачу)",
        "roll",
    ),
    (r"разок|разочек|однократно", "один раз"),
    (r"(?:, )?(?:assign|giv|attach)ing (?:it|them)(?= to )", ""),
    (r"(?<=[^;,] )from me|(?:on|for|to) myself|(?:на|для) себя|себе", ""),
    (
        r"(?:let (?:us )?(?:get (?:this |it )?(?:started|going)|begin|start|go)|начнем|начинаем"
        rf"|погнали){_END}",
        "hello",
    ),
    (rf"(?:пока|ну|вот и|это)(?: вот| и)? все{_END}", "hello"),
    (r"ли", "whether"),
    (r"fall(?= (?:\d{4}|:|orders))|(?<=orders for )fall", "autumn"),
    (r"поэтому|так что|therefore", ","),
    (r"(?:fd|лд|лже) ?([123])|(?:fd|лд|лже)(?: (i{1,3}))?", r"false dmitry \1\2"),
    (r"d[ie]mitr\w+|dmitri[yj]|dima|impostor", "dmitry"),
    (r"лжедим\w+|димитри\w|гришк\w", "лжедмитрий"),
    (r"поволжь\w", "волга"),
    (r"юг(?:[ауе]|ом)", "юг"),
    # The numbers of a list, and its length, are not counts of its first item.
    (r"(?:step|order|card|шаг|приказ|карта) \d :", ""),
    (r"× ([1-9])|([1-9]) ×", r"x\1\2"),
    (r"×", ""),
    (rf"{_COUNT} (?:cards|карты) :", ":"),
    (rf"({_COUNT} (?:rolls|броска) :)(?: ;)?((?: \w+){{1,3}}) ;(?= {_REGION})", r"\1\2 ,"),
    # "Again" alone is a step, and is not to be passed over as it is in "roll North again".
    (rf"({_REGION}\w*) {_AGAIN}{_END}", r"\1 , \1"),
    (rf"{_AGAIN}{_END}", ", repeat"),
    (r"(?:could|can|would) you", ""),
    (r"(pass|пас) (?:pass|пас)", r"\1 season"),
    (r"по всем фазам|во всех фазах|везде(?= пас)|(?<=пас )везде", "season"),
    (r"(оборона(?: :)?) уклонение", r"\1 evade"),
    (r"((?:rolls?|брос\w+)(?: :)?(?: [nsw](?: ,)?)*) ([nsw])\.", r"\1 \2 ;"),
    (r"(?:бр|кид)(?: ;)?", "roll"),
    (r"(?:tsar|tsarevich|царь|царя|царевич\w*) ((?:лже)?дмитри\w+|dmitry)", r"\1"),
    (r"(?:points?|pts|очк\w+)(?: (?:of )?legitimacy| легитимности)?", "legitimacy"),
    (
        r"until (?:i run out(?: of legitimacy)?|it runs out)|everything|all i have"
        r"|as (?:many(?: times)?|much|often) as (?:i can(?: afford)?|possible)"
        r"|сколько (?:хватит|получится|можно|смогу)(?: легитимности)?",
        "all",
    ),
    (
        r"change of plans?|correction|new orders?|передумала?|поправка|исправление|исправляю",
        "hello",
    ),
    (r"never fight|(?:уход\w+ от|избега\w+) бо\w+", "evade"),
    (r"ask(?: me)? (?:before|in|about)(?: every| each| any| a)? battles?", "defence : ask"),
    (r"forts", "fortresses"),
    (r"(?:a )?(?:couple|pair)(?: of)?|пар[ау]|парочку", "two"),
    (r"both copies|обе (?:копии|штуки)", "x2"),
    (r"(?:costs?|costing|цена|ценой) (\d+)(?: legit\w*| лг)?", r"\1 legitimacy"),
    # Waiting for one's turn.
    (
        r"waiting|await|hold off|bide my time|(?:think i ll|gonna|(?:prefer|choose|going) to) wait"
        r"|^i d rather wait|^(?:я )?лучше подожду|подождем|обожду|погожу|повременю|выжду|выжидаю"
        r"|ожидаю|(?<!не )дождусь|(?:буду|хочу|решила?|предпочитаю) (?:подо)?ждать",
        "wait",
    ),
    (
        rf"{_WAIT} (?:(?:for |until |till )?my turn|for {_OTHERS}(?: to (?:move|go)(?: first)?)?"
        r"|and see|остальных|(?:своей )?очереди|своего хода)",
        "wait",
    ),
    (rf"{_WAIT}(?: ,| and| и| to)?(?: \w+){{0,2}}? {_SEE}", "wait"),
    (rf"{_SEE}(?: ,)?(?: \w+){{0,4}} {_WAIT}", "wait"),
    (rf"^(?:i ll |я |сначала )*{_SEE}(?= ;$|$)", "wait"),
    # Second thoughts that need no stop before them.
    (
        r"(?:[;,] )?(?:(?:oh|oops|ой|а|хотя) (?:, )?)?(?:no(?: ,)? wait|wait(?: ,)? no|scratch that"
        r"|нет(?: ,)? стоп|стоп(?: ,)? нет|то есть|тьфу|(?<=ой )нет|(?<=ой , )нет|(?<=хотя )нет"
        r"|(?<=[;,] )(?:no|нет)(?= ,))(?: [;,])?",
        ", rather",
    ),
    # Courtesy. The marker stays until a player's name after it has been looked for.
    (rf"(?:всем )?(?:{_GREETINGS})(?:(?: ,)? (?:{_EVERYBODY})(?= [;,:]| and |$))?", "hello"),
    (r": ;", ":"),
    # Conditions that a standing order keeps, and then all the others.
    (rf"{_ATTACKED}(?: ,| then)?(?= [^;]{{0,40}}(?:evade|shelter|уклон|укры))", ""),
    (rf"(evades?|shelters?|уклон\w+|укры\w+)(?: ,)? {_ATTACKED}", r"\1"),
    (r"(?:stands? and|always) fights?|(?:принима\w+|принять) бой", "fight"),
    (rf"{_ATTACKED}(?: ,| then)? fight{_END}|{_START}fight(?: ,)? {_ATTACKED}", "defence : fight"),
    (rf"{_ATTACKED}(?: ,)? (?:ask|спрашива\w+|спроси\w*)", "defence : ask"),
    (_ATTACKED, "if attacked"),
    (
        r"(?:retreats?|withdraws?|отступ\w+|отход\w+)(?: ,)? (?:if|when|once|если|когда)"
        rf"(?: (?:only|down|reduced|to|i|am|he|is|has|have|у|меня|остан\w+|оста\w+"
        rf"|всего))* ({_COUNT})"
        rf"(?: {_UNITS})?(?: (?:are|is|left|remains?))*",
        r"retreat \1",
    ),
    (
        r"unless|until|in case|as long as|assuming|при условии|provided|depending|whichever|when"
        rf"|providing|so long as|supposing|in the event|{_START}should(?! be )"
        r"|если|ежели|когда|в случае|коли|смотря",
        "if",
    ),
    (
        r"or else|failing that|in which case|(?<=[;,] )else|а так(?! как| же)|иначе"
        r"|в противном случае",
        "otherwise",
    ),
    (r"или|либо", "or"),
    # Second thoughts.
    (r"instead(?! of)|вместо этого", ""),
    (
        r"[;,] (?:(?:actually|wait|oh|no|hello|хотя|а|нет|стоп|ой|rather|,) )*"
        r"(?:make (?:that|it)|rather|i mean|лучше|вернее|точнее)(?: ,)?",
        "; rather",
    ),
    # Headings.
    (r"^(?:move|ход) :(?! \w+$)", ""),
    (
        rf"{_START}(?:moves|movement|marches|army|armies|армия|ходы|движение|передвижени\w"
        rf"|армии) :",
        "war :",
    ),
    (r"here (?:are|is)|вот|as follows|приказ\w{0,2}|ходы?(?= (?:на|за|:))", ""),
    (r"наказы|постоянны\w", "наказ"),
    # Denials, and doing nothing.
    (r"(?:don|doesn|won|shouldn|mustn|isn|aren) t|dont|(?:do|does) not|never|не", "not"),
    (r"not (?:to|в|во|на|к) \w+(?: ,)? (?:but|а)", ""),
    (rf"(?:,(?: а)? not (?:to|в|во|на|к)|instead of|вместо) \w+{_END}", ""),
    (r"i (?:ll|d|m|am)|we (?:ll|d|re|are)|he ll|let us", ""),
    (r"(?:do|does|doing) nothing|ничего not дела\w+|sits? (?:this one )?out", "pass"),
    (r"no (?:moves|movement|marches)|воевать not буд\w+|not вою\w+|без ходов", "pass war"),
    (
        r"(?:declines?|chooses? not) to act|(?:takes?|makes?) no actions?|not act|бездейству\w+",
        "pass",
    ),
    (rf"(?:no|без) ({_PHASE})(?: (?:actions?|orders|moves?))?", r"pass \1"),
    (r"политики|политикой", "политика"),
    (r"войны", "война"),
    (
        rf"({_PHASE})(?: (?:phase|фаз\w))?(?: :)? (?:nothing|none|no(?: actions?)?|ничего"
        rf"|нет)(?: this (?:time|turn|season))?{_END}",
        r"\1 pass",
    ),
    (
        rf"{_START}{_NO_CARDS} (?:[;,]|and|и) {_NO_ROLLS}|{_NO_ROLLS} (?:[;,]|and|и) {_NO_CARDS}"
        r"|no cards or rolls|без карт и бросков",
        "pass politics",
    ),
    (
        rf"{_START}(?:i |я |and |и )?(?:{_NO_CARDS}|{_NO_ROLLS})(?: this (?:time|turn|season))?"
        r"|без (?:карт|бросков)|no rolls",
        "",
    ),
    (rf"от ({_PHASE}|войны|политики)(?: фазы)? отказыва\w+", r"pass \1"),
    (r"военной|военные|военных", "война"),
    (r"политической|политических", "политика"),
    (
        r"(?:this|the) (?:turn|round|time)|(?:в|на) этот (?:ход|раз)|в этом (?:ходу|сезоне)",
        "season",
    ),
    (r"^nothing(?: from me)?(?: season| this season)?(?= ;$|$)", "pass season"),
    (r"(pass|skip|пропуска\w+) (?:my |the )?(?:turn|ход)", r"\1 season"),
    (
        r"(?:every(?:one|body)|all|the) (?:else|others?|rest)|(?:все )?остальн\w+|прочие(?! :)",
        "others",
    ),
    (r"both|every(?:one|body)|each|оба|обе|обеих|обоих|обоими|всю|всей|всеми", "all"),
    # Verbs of several words.
    (r"(?:for|на) (?:a |one |одну )?(?:new|fresh|another|новую|другую)(?: one| card| карту)?", ""),
    (
        r"(?:play|use|игра\w+|использ\w+) (?:all|any|все|любые) (?:my |мои )?(?:cards|карты)"
        r" (?:in (?:battles?|combat)|в бо(?:ю|ях))"
        r"|в бо(?:ю|ях) (?:игра|использ)\w+ (?:все|любые)(?: карты)?",
        "combat all",
    ),
    (r"atk|att|go(?:es)? after|falls? (?:up)?on|charges?|атк", "attack"),
    (r"(?:идет|идут|иду) (?:бить|громить)|громит", "attack"),
    (
        r"mv|mov|relocates?|travels?|walks?|(?:moves?|march(?:es)?|go(?:es)?|heads?) (?:up|down"
        r"|over|out|back|off|across|forward|along)|топает|шагает|бежит",
        "move",
    ),
    (r"rec|recr|gathers?|trains|drafts|копит|рекрут\w+|докупа\w+|набер\w+", "recruit"),
    (r"ролл\w*|рол+ю|кидок|кинем|бросим", "roll"),
    (
        r"digs? in|sits?(?! (?:tight|still))|постоит|посидит|посидят|постоят|сидит|сидят"
        r"|остан[еу]тся",
        "hold",
    ),
    (
        r"gives?(?! battle)|giving|gets|receives|spreads?|spreading|даю(?! бой)|дам(?! бой)|выдаю"
        r"|получает|засыла\w+|зашлю|пуска[юе]м?|распуска\w+|насыла\w+|кладу|разыграю",
        "play",
    ),
    (r"(?:that|the same|said|this) army|(?:эта|указанная|та же) армия|сам|himself", "he"),
    (r"lay(?:s|ing)? (?:a )?siege(?: to)?|invests?|besieging", "besiege"),
    (r"(?:бер\w+|взять)((?: \w+){0,2}) в осаду|(?:начина|вед|продолжа)\w+ осаду", r"besiege \1"),
    (r"(?:giv\w+|offers?) battle|engages?|strikes?(?: at)?|hits?|attacking", "attack"),
    (r"(?:да\w+|вступа\w+ в) бой|бь[еюя]\w*|бить|удар\w*|напада\w+|атакуя|атаку", "attack"),
    (r"(?:идет|идут|иду) на (?:штурм|приступ)|штурмом|storming", "storm"),
    (r"leaves? (\w+) for", r"move from \1 to"),
    (
        r"(?:falls?|pulls?) back|sets? (?:out|off)|heads?|heading|advanc\w+|sends?|sending"
        r"|proceeds?"
        r"|moving|marching|going(?! to (?:play|roll|move|attack|recruit))|returns?|enters?"
        r"|push(?:es)?"
        r"|(?:retreats?|withdraws?|rides?)(?= (?:to|for|towards?) \D)",
        "move",
    ),
    (
        r"вед[уе]м?|отправ\w+|направ\w+|выдвига\w+|двига\w+|двин\w+|пере(?:меща|брасыва)\w+"
        r"|перево[дж]\w+|шлю"
        r"|посыла\w+|хо[дж][иуя]\w*|пойд\w+|выступ\w+|наступа\w+|следу[ею]т|возвраща\w+|вход[ия]т"
        r"|марш\w*|(?:отступ\w+|отход\w+|отво[дж]\w+|уход\w+|едет)(?= (?:в|во|на|к|ко) \D)",
        "move",
    ),
    (r"(?:takes?|taking|бер\w+|взяв)(?= (?:the )?(?:artillery|siege|артиллерию|осаду))", "with"),
    (r"occup\w+|captur\w+|seiz\w+|taking|занима\w+|занять|займ\w+|захват\w+|бер[еу]т", "take"),
    (
        r"(?:moves?|go|goes|march\w*|ид[еу]т?)(?: to| and)?(?= (?:attack|take|join|атаковать) )"
        r"|(?:move|ид[еу]т?)(?= на соединение)",
        "",
    ),
    (r"(?:moves?|goes|marches|ид[еу]т?) (?:to storm|штурмовать|брать)", "move"),
    (
        r"follows?(?= \w)|(?:move |ид[еу]т )?(?:(?:вслед|следом) за|на (?:помощь|подмогу))"
        r"|links? up|meets?(?: up)?|joining|reinforces?|на соединение|соединя\w+",
        "join",
    ),
    (
        r"(?:stays?|staying|stands?|holds?|holding|sits?|remains?|keeps?)"
        r"(?: (?:put|still|fast|firm|tight|(?:his )?(?:positions?|ground)))"
        r"|remains?|staying|holding|keeps?|rests?|defends?|where (?:he is|they are)|in place"
        r"|на мест\w+"
        r"|оставля\w+|оставить|остаться|стою|стоим|отдыха\w+|обороня\w+|держ[иа]т(?: позици\w)?",
        "hold",
    ),
    (r"guards?|covers?|garrisons|прикрыва\w+|охраня\w+|защища\w+", "hold"),
    (r"not трога\w+", "hold"),
    (
        r"recruiting|recruitment|raising|musters?|lev(?:y|ies)|hires?|buys|builds?"
        r"|собира[ею]т|нанима\w+|нанять|найм|верб\w+|пополня\w+|покупа\w+|набора|набором",
        "recruit",
    ),
    (
        r"(?:spend\w*|pay|плачу|трачу|тратим|потратить) (\d+)(?= (?:on|for|на|:) )",
        r"roll \1 legitimacy",
    ),
    (
        r"rolling|(?:try|tries|trying) for|(?:make|take)(?= \w+ rolls?)|spend(?:s|ing)?|pay|плачу"
        r"|dice|die"
        r"|бросков|брошу|кида\w+|кин[уе]\w*|трачу|тратим|потратить|куб(?:ик)?\w{0,2}|кост[иь]",
        "roll",
    ),
    (r"uses? (\w+) to(?= (?:attack|take|storm|besiege) )", r"\1"),
    (r"playing|uses?|casts?|сыгра\w+|использу[юе]м?|применя\w+", "play"),
    (r"passing|skips|skipping", "pass"),
    (r"(?:avoids?|declines?) (?:battles?|combat)|evades|evading|slips? away|уклоня\w+", "evade"),
    (r"(?:от|из) боя(?: (?:всегда|везде))? evade|evade от боя", "evade"),
    (r"(?:battle|боев\w+) (?:cards?|карт\w*)|combat cards?|боевые", "combat"),
    (r"combat not (?:play|игра\w+)|not (?:play|игра\w+)(?: any)? combat", "combat no"),
    (r"shelters|укрыва\w+", "shelter"),
    (r"(?:cancel|revoke|drop|отмен(?:яю|ить)|снимаю)(?: \w+)? (standing|наказ)", r"\1 default"),
    # Other words for the same thing.
    (r"by way of|thru|транзитом через", "via"),
    (r"towards?|onto|up to|back to|обратно в", "to"),
    (r"vs|versus|upon|targeting", "against"),
    (r"using|используя|с помощью", "with"),
    (
        r"next(?= ,)|after (?:that|which)|afterwards|finally|(?:после (?:чего|этого))|далее|дальше",
        "then",
    ),
    (r"while|(?<!all )but|meanwhile|plus|но", "and"),
    (r"legit|leg|lg|lp|лг|легитимност\w+", "legitimacy"),
    (r"самозван\w+", "лжедмитрий"),
    (r"он|ему|него|нему|him", "he"),
    (r"he (then|затем|потом)", r"\1 he"),
    (r"calls|declares", "call"),
    (r"шпион\w*", "лазутчики"),
    (r"двумя", "2"),
    (r"тремя", "3"),
    *(
        (rf"{lead}{short}(?= [;,]| [xх]\d| [nswсюз] | and | и | twice| roll|$)", rf"\1 {region}")
        for lead in (r"((?:rolls?|брос\w+|north|south|west)(?: :| and| и)? )", rf"(){_START}")
        for short, region in _REGIONS.items()
    ),
    (r"there|them|ее|его(?! (?:арми|войск))|их|туда|там", "it"),
    (r"once", "one"),
    (r"([1-9])[xх]|[xх] ([1-9])", r"x\1\2"),
    (rf"{_COUNT} (?:steps?|spaces?|переход\w*|шага?)", ""),
    # Words that change nothing.
    (
        r"from now on|(?:would )?like to|wants? to|(?<=\bi )want|about|set|going to|try to|must"
        r"|is to|let"
        r"|(?<=\w )(?:will|shall|should)|has to|have|his|their|our|own|an|also|just|now|first"
        r"|again|too|always|straight|forces|men"
        r"|armies|leaders?|(?<!standing )commanders?|phases|region|area|table"
        r"|(?:in )?(?:the )?battle|directly|immediately|quickly|boldly|simply|hereby|kindly"
        r"|puts?|let s|lets|try|trying|some|more|make|makes|are to|record|the following|for now"
        r"|a town|(?:the )?(?:town|city) (?:of|in)",
        "",
    ),
    (
        r"отныне|впредь|всегда|хочу|буд(?:у|ет|ем|ут)|пусть|пускай|долж\w+|также|тоже|еще|сейчас|же"
        r"|теперь|сначала|снова|опять|сразу|просто|мо[йияюе]\w{0,2}|сво\w\w{0,3}|наш\w{0,2}|его|об?"
        r"|арми[июя]|полковод\w+|воевод\w+|командир[ыао]\w*|фазы|фазах|регион\w?|област\w|в бою"
        r"|(?<!гуляй )город|дела[юе]м?|(?:по)?пробу[юе]м?|давай(?:те)?|пока|пожалуй|соверша\w+"
        r"|производ[ия]т|прово(?:жу|дит)|прошу(?: записать| принять)?|про|немного|бойцов"
        r"|примите|запишите|прямо|прямиком|немедленно|срочно|быстро|смело|уж|ка|таки"
        r"|никуда|шт|штук\w?|силы|силами",
        "",
    ),
)
IDIOMS = [(Pattern(pattern), plain) for pattern, plain in _TABLE]
